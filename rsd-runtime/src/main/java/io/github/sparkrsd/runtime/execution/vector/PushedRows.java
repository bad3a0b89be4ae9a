package io.github.sparkrsd.runtime.execution.vector;

import io.github.sparkrsd.runtime.common.error.Location;
import io.github.sparkrsd.runtime.data.vector.TextBatch;
import io.github.sparkrsd.runtime.data.vector.TextColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collects the pushes of one batch, and orders their rows as the interpreter would. */
final class PushedRows {
  private static final int CELL_BYTES = 2 * Integer.BYTES;

  private record Push(List<TextColumn> columns, Selection selection, Location location) {}

  private final BatchState state;
  private final List<Push> pushes = new ArrayList<>(1);

  PushedRows(BatchState state) {
    this.state = state;
  }

  void addPush(TextColumn[] columns, Selection selection, Location location) {
    pushes.add(new Push(Arrays.asList(columns), selection, location));
  }

  BatchResult.@Nullable PushedBatch mergePushes() {
    if (pushes.size() != 1) {
      return pushes.isEmpty() ? null : interleavePushes();
    }
    Push push = pushes.get(0);
    int rowCount = push.selection().getSize();
    List<TextColumn> columns =
        rowCount == state.getRowCount()
            ? push.columns()
            : push.columns().stream().map(push.selection()::compactColumn).toList();
    return new BatchResult.PushedBatch(new TextBatch(rowCount, columns), push.location());
  }

  /** Orders by row, and the pushes of one row by statement. */
  private BatchResult.PushedBatch interleavePushes() {
    int outputCount = pushes.stream().mapToInt(push -> push.selection().getSize()).sum();
    int columnCount = pushes.get(0).columns().size();
    if ((long) outputCount * columnCount * CELL_BYTES > state.getRemainingBytes()) {
      throw new Deoptimization();
    }
    Push[] sourcePushes = new Push[outputCount];
    int[] sourceRows = new int[outputCount];
    int[] cursors = new int[pushes.size()];
    for (int row = 0, outputRow = 0; outputRow < outputCount; row++) {
      for (int i = 0; i < cursors.length; i++) {
        Selection selection = pushes.get(i).selection();
        if (cursors[i] < selection.getSize() && selection.getRow(cursors[i]) == row) {
          cursors[i]++;
          sourcePushes[outputRow] = pushes.get(i);
          sourceRows[outputRow++] = row;
        }
      }
    }
    List<TextColumn> columns = new ArrayList<>(columnCount);
    for (int column = 0; column < columnCount; column++) {
      columns.add(gatherColumn(column, sourcePushes, sourceRows));
    }
    return new BatchResult.PushedBatch(
        new TextBatch(outputCount, columns), sourcePushes[outputCount - 1].location());
  }

  private TextColumn gatherColumn(int column, Push[] sourcePushes, int[] sourceRows) {
    TextColumn first = pushes.get(0).columns().get(column);
    if (pushes.stream().allMatch(push -> push.columns().get(column).equals(first))) {
      return first.selectRows(sourceRows, sourceRows.length);
    }
    VectorBuilder builder = new VectorBuilder(state, sourceRows.length);
    for (int row = 0; row < sourceRows.length; row++) {
      builder.copyValue(row, sourcePushes[row].columns().get(column), sourceRows[row]);
    }
    return builder.build();
  }
}
