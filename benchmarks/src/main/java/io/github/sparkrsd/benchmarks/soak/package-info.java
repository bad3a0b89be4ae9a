/**
 * Reads a large table by every paging style while the API injects faults and executors are killed.
 */
@NullMarked
package io.github.sparkrsd.benchmarks.soak;

import org.jspecify.annotations.NullMarked;
