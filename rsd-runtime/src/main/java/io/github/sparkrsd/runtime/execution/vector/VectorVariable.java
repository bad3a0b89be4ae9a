package io.github.sparkrsd.runtime.execution.vector;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An attribute's value in each row. A write records its source, and only a read copies bytes. */
final class VectorVariable {
  /** Null at index 0 if the initial value is unknown. */
  private final List<@Nullable TextVector> sources = new ArrayList<>(2);

  private final BatchState state;

  /** Null while every row has source 0. */
  private int @Nullable [] sourceIndexByRow;

  VectorVariable(BatchState state, @Nullable TextVector initialValues) {
    this.state = state;
    sources.add(initialValues);
  }

  void writeValues(TextVector values, Selection selection) {
    if (selection.getSize() == state.getRowCount()) {
      sources.clear();
      sourceIndexByRow = null;
    } else {
      int[] indexes = sourceIndexByRow == null ? new int[state.getRowCount()] : sourceIndexByRow;
      for (int i = 0; i < selection.getSize(); i++) {
        indexes[selection.getRow(i)] = sources.size();
      }
      sourceIndexByRow = indexes;
    }
    sources.add(values);
  }

  TextVector readValues(Selection selection) {
    int[] indexes = sourceIndexByRow;
    if (indexes == null) {
      return getSource(0);
    }
    int firstIndex = indexes[selection.getRow(0)];
    for (int i = 1; i < selection.getSize(); i++) {
      if (indexes[selection.getRow(i)] != firstIndex) {
        return mergeSources(indexes, selection);
      }
    }
    return getSource(firstIndex);
  }

  private TextVector mergeSources(int[] indexes, Selection selection) {
    VectorBuilder builder = new VectorBuilder(state, state.getRowCount());
    boolean hasFilterText = false;
    for (int i = 0; i < selection.getSize(); i++) {
      int row = selection.getRow(i);
      TextVector source = getSource(indexes[row]);
      hasFilterText |= source.hasFilterText();
      builder.copyValue(row, source.column(), row);
    }
    return new TextVector(builder.build(), hasFilterText);
  }

  private TextVector getSource(int index) {
    TextVector source = sources.get(index);
    if (source == null) {
      // The row would read what an earlier row wrote.
      throw new Deoptimization();
    }
    return source;
  }
}
