/** Converts text columns to typed columns. */
@NullMarked
package io.github.sparkrsd.runtime.data.convert;

import org.jspecify.annotations.NullMarked;
