package io.github.sparkrsd.runtime.execution.vector;

import io.github.sparkrsd.runtime.common.error.Location;
import io.github.sparkrsd.runtime.data.vector.TextBatch;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * The result of a vectorized body for one batch.
 *
 * @param output null if no row was pushed
 * @param replayedRows the rows that last wrote state which outlives a row. The interpreter executes
 *     them again in order, without pushes, which restores that state together with its taint.
 */
public record BatchResult(@Nullable PushedBatch output, BitSet replayedRows) {
  /** The pushed rows in order, and the location of the last row's push. */
  public record PushedBatch(TextBatch batch, Location location) {}
}
