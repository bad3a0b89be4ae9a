/** The benchmarks and the soak test of writes. */
@NullMarked
package io.github.sparkrsd.benchmarks.writes;

import org.jspecify.annotations.NullMarked;
