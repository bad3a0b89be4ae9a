/** Detects the CSV dialect and parses records. */
@NullMarked
package io.github.sparkrsd.runtime.format.csv;

import org.jspecify.annotations.NullMarked;
