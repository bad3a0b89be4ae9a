package io.github.sparkrsd.runtime.execution.vector;

import io.github.sparkrsd.runtime.data.vector.TextColumn;
import io.github.sparkrsd.runtime.language.formatter.ByteOutput;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Builds a column in one buffer. Rows that are never finished are missing. */
final class VectorBuilder {
  private static final int EXPECTED_VALUE_BYTES = 16;

  private final BatchState state;
  private final ByteOutput output;
  private final int[] starts;
  private final int[] lengths;
  private int valueStart;

  VectorBuilder(BatchState state, int rowCount) {
    this.state = state;
    output = new ByteOutput(rowCount * EXPECTED_VALUE_BYTES, state.getRemainingBytes());
    starts = new int[rowCount];
    lengths = new int[rowCount];
    Arrays.fill(lengths, TextColumn.MISSING);
  }

  ByteOutput getOutput() {
    return output;
  }

  /** Assigns the bytes that were appended since the previous value to {@code row}. */
  void finishValue(int row) {
    starts[row] = valueStart;
    lengths[row] = output.getSize() - valueStart;
    valueStart = output.getSize();
  }

  /** Leaves {@code row} missing if {@code text} is null. */
  void setText(int row, @Nullable String text) {
    if (text != null) {
      output.appendText(TextVector.requireEncodable(text));
      finishValue(row);
    }
  }

  void copyValue(int row, TextColumn source, int sourceRow) {
    int length = source.getLength(sourceRow);
    if (length < 0) {
      lengths[row] = length;
    } else {
      int start = source.getStart(sourceRow);
      output.appendBytes(source.getData(), start, start + length);
      finishValue(row);
    }
  }

  TextColumn build() {
    state.recordAllocation(output.getSize());
    return new TextColumn(output.getData(), starts, lengths);
  }
}
