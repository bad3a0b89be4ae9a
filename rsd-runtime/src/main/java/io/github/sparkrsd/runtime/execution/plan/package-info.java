/** Splits a scan into partitions on the driver. */
@NullMarked
package io.github.sparkrsd.runtime.execution.plan;

import org.jspecify.annotations.NullMarked;
