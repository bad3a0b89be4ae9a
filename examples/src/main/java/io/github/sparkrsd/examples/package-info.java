/** Spark programs that read RSD files. */
@NullMarked
package io.github.sparkrsd.examples;

import org.jspecify.annotations.NullMarked;
