/** The launcher of the benchmarks. */
@NullMarked
package io.github.sparkrsd.benchmarks;

import org.jspecify.annotations.NullMarked;
