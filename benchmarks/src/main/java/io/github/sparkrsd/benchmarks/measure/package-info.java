/** Checks and times reads, and reports them against their goals. */
@NullMarked
package io.github.sparkrsd.benchmarks.measure;

import org.jspecify.annotations.NullMarked;
