/** Finds the data of a row that no column reads. */
@NullMarked
package io.github.sparkrsd.runtime.format.rescue;

import org.jspecify.annotations.NullMarked;
