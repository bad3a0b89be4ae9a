package io.github.sparkrsd.runtime.execution.interpreter;

import io.github.sparkrsd.runtime.data.vector.TextColumn;
import io.github.sparkrsd.runtime.operation.OperationBatch;
import io.github.sparkrsd.runtime.operation.taint.TaintedString;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A view of one row of a batch. Text is decoded only when the script reads it. */
record BatchRow(OperationBatch rows, int index) implements Row {
  @Override
  public @Nullable Object getValue(String key) {
    int column = rows.schema().getColumnIndex(key);
    String text = column < 0 ? null : rows.batch().columns().get(column).getText(index);
    return text != null && rows.schema().isList(column) ? OperationBatch.parseList(text) : text;
  }

  @Override
  public List<String> getNames() {
    return rows.schema().getNames();
  }

  @Override
  public TaintedString.Source getSource() {
    return rows.origin().isLocal() ? TaintedString.Source.FILE : TaintedString.Source.RESPONSE;
  }

  /** Returns null if the batch has no column {@code key}, or if it is multi-valued. */
  @Nullable TextColumn getColumn(String key) {
    int column = rows.schema().getColumnIndex(key);
    return column < 0 || rows.schema().isList(column) ? null : rows.batch().columns().get(column);
  }

  private Object writeReplace() {
    return detachAttributes(key -> true);
  }
}
