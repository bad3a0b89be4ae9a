/** The entry points that Spark loads by name. */
@NullMarked
package io.github.sparkrsd;

import org.jspecify.annotations.NullMarked;
