/** Writes: one job stages and validates the input on the driver, and a second job sends it. */
@NullMarked
package io.github.sparkrsd.write;

import org.jspecify.annotations.NullMarked;
