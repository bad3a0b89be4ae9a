/** Whole reads through Spark. */
@NullMarked
package io.github.sparkrsd.benchmarks.reads;

import org.jspecify.annotations.NullMarked;
