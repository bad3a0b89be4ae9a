/** Parses JSON against the path tree. */
@NullMarked
package io.github.sparkrsd.runtime.format.json;

import org.jspecify.annotations.NullMarked;
