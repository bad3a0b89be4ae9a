package io.github.sparkrsd.runtime.execution.vector;

import io.github.sparkrsd.runtime.data.vector.TextColumn;
import io.github.sparkrsd.runtime.operation.OperationBatch;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The attributes of one item in each row of a batch. */
final class ItemState {
  private final BatchState state;
  private final VectorScope.ScopeItem item;

  /** Non-null for the item that represents the rows. */
  private final @Nullable OperationBatch rows;

  private final boolean isOnStack;
  private final Set<String> writtenKeys = new HashSet<>();
  private final Map<String, VectorVariable> variables = new HashMap<>();
  private final List<Selection> clearedSelections = new ArrayList<>(0);

  /** The rows in which a statement has created the item. */
  private final BitSet createdRows = new BitSet();

  ItemState(
      BatchState state,
      VectorScope.ScopeItem item,
      @Nullable OperationBatch rows,
      boolean isOnStack) {
    this.state = state;
    this.item = item;
    this.rows = rows;
    this.isOnStack = isOnStack;
  }

  boolean isRow() {
    return rows != null;
  }

  /** Declares that the body may write {@code key}; the empty key represents all attributes. */
  void declareWrite(String key) {
    writtenKeys.add(key);
  }

  private boolean mayBeWritten(String key) {
    return writtenKeys.contains(key) || writtenKeys.contains("");
  }

  private boolean existsInEveryRow() {
    return isOnStack || (item.isCreated() && !writtenKeys.contains(""));
  }

  TextVector readValues(String key, Selection selection) {
    return getVariable(key).readValues(selection);
  }

  void writeValues(String key, TextVector values, Selection selection) {
    getVariable(key).writeValues(values, selection);
  }

  void createItem(Selection selection) {
    if (!existsInEveryRow() && createdRows.cardinality() < state.getRowCount()) {
      for (int i = 0; i < selection.getSize(); i++) {
        createdRows.set(selection.getRow(i));
      }
    }
  }

  void removeItem(Selection selection) {
    clearedSelections.add(selection);
    variables.values().forEach(variable -> variable.writeValues(TextVector.UNSET, selection));
    for (int i = 0; i < selection.getSize(); i++) {
      createdRows.clear(selection.getRow(i));
    }
  }

  TextColumn[] readPushedColumns(List<String> keys, Selection selection) {
    if (!existsInEveryRow()
        && selection.filterRows(createdRows::get).getSize() < selection.getSize()) {
      throw new Deoptimization();
    }
    TextColumn[] columns = new TextColumn[keys.size()];
    for (int i = 0; i < columns.length; i++) {
      String key = keys.get(i);
      columns[i] =
          isRow() || mayBeWritten(key)
              ? readValues(key, selection).column()
              : item.getPushedValue(key);
    }
    return columns;
  }

  private VectorVariable getVariable(String key) {
    VectorVariable variable = variables.get(key);
    if (variable == null) {
      variable = new VectorVariable(state, findInitialValues(key));
      for (Selection cleared : clearedSelections) {
        variable.writeValues(TextVector.UNSET, cleared);
      }
      variables.put(key, variable);
    }
    return variable;
  }

  /** Returns null if the value is multi-valued, or may come from an earlier row. */
  private @Nullable TextVector findInitialValues(String key) {
    if (rows != null) {
      int index = rows.schema().getColumnIndex(key);
      if (index < 0) {
        return TextVector.UNSET;
      }
      return rows.schema().isList(index)
          ? null
          : new TextVector(rows.batch().columns().get(index), false);
    }
    Object value = item.getValue(key);
    return mayBeWritten(key) || value instanceof List
        ? null
        : TextVector.ofUniform((CharSequence) value);
  }
}
