package io.github.sparkrsd.runtime.format.extract;

import io.github.sparkrsd.runtime.data.vector.TextBatch;
import io.github.sparkrsd.runtime.data.vector.TextColumn;
import io.github.sparkrsd.runtime.data.vector.TextColumnBuilder;
import io.github.sparkrsd.runtime.format.rescue.JsonObjectBuilder;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** The fields that a plan adds after those of its spec, and their effect on each batch. */
final class HiddenFields {
  /** The predicates that apply to the joined rows. */
  final List<ScopeFilter> rowFilters = new ArrayList<>();

  /** The selected fields of the spec that take the rescued data. */
  final List<Integer> rescueTargets = new ArrayList<>();

  /** The hidden fields with the rescued data of each level. */
  final List<Integer> rescueSources = new ArrayList<>();

  private final int declaredCount;
  private int totalCount;

  HiddenFields(int declaredCount) {
    this.declaredCount = declaredCount;
    this.totalCount = declaredCount;
  }

  /** Returns the index of the new field. */
  int addField() {
    return totalCount++;
  }

  int getTotalCount() {
    return totalCount;
  }

  /**
   * Removes the hidden fields, sets the rescued data and marks the rows that a predicate excludes.
   */
  TextBatch finishBatch(TextBatch batch) {
    if (totalCount == declaredCount) {
      return batch;
    }
    BitSet excludedRows = new BitSet();
    for (ScopeFilter filter : rowFilters) {
      for (int row = 0; row < batch.rowCount(); row++) {
        if (!filter.acceptsRow(batch.columns()::get, row)) {
          excludedRows.set(row);
        }
      }
    }
    List<TextColumn> columns = new ArrayList<>(batch.columns().subList(0, declaredCount));
    rescueTargets.forEach(field -> columns.set(field, mergeRescuedData(batch)));
    return new TextBatch(batch.rowCount(), columns, excludedRows);
  }

  private TextColumn mergeRescuedData(TextBatch batch) {
    if (rescueSources.size() == 1) {
      return batch.columns().get(rescueSources.get(0));
    }
    TextColumnBuilder merged = new TextColumnBuilder();
    for (int row = 0; row < batch.rowCount(); row++) {
      JsonObjectBuilder object = new JsonObjectBuilder();
      for (int field : rescueSources) {
        object.addMembers(batch.columns().get(field).getText(row));
      }
      String json = object.build();
      if (json != null) {
        merged.setValue(row, json);
      }
    }
    return merged.build(batch.rowCount());
  }
}
