package io.github.sparkrsd.runtime.format.extract;

import io.github.sparkrsd.runtime.data.vector.TextBatch;
import io.github.sparkrsd.runtime.data.vector.TextColumn;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/** Turns a segment into rows: children joined to their parents, and siblings to each other. */
final class SegmentJoiner {
  private static final TextColumn MISSING = TextColumn.ofUniform(null);
  private static final int ABSENT = -1;

  private final ExtractionPlan layout;
  private final Segment.ScopeRows[] tables;
  private final TextColumn[] columns;
  private final Consumer<TextBatch> consumer;

  SegmentJoiner(ExtractionPlan layout, Segment segment, Consumer<TextBatch> consumer) {
    this.layout = layout;
    this.tables = segment.tables;
    this.columns = segment.buildColumns();
    this.consumer = consumer;
  }

  void emitRows() {
    int last = tables.length - 1;
    boolean plain = layout.scopes.get(last).depth == last && tables[last].count > 0;
    plain &= !layout.hasJoinFilters;
    for (int id = 0; id < last; id++) {
      plain &= tables[id].count == 1;
    }
    if (plain) {
      emitBatch(tables[last].count, bindingIndex -> columns[bindingIndex]);
    } else {
      new Combinations().emitAll();
    }
  }

  private void emitBatch(int rows, IntFunction<TextColumn> columnByBinding) {
    TextColumn[] fields = new TextColumn[layout.fieldCount];
    Arrays.fill(fields, MISSING);
    for (int bindingIndex = 0; bindingIndex < columns.length; bindingIndex++) {
      fields[layout.bindings.get(bindingIndex).field()] = columnByBinding.apply(bindingIndex);
    }
    consumer.accept(new TextBatch(rows, Arrays.asList(fields)));
  }

  /** Lists every row as one occurrence, or none, of each scope. */
  private final class Combinations {
    /** By scope and parent occurrence, where that parent's children start. */
    private final int[][] firstChild = new int[tables.length][];

    private final int[] current = new int[tables.length];
    private final int[][] picked = new int[tables.length][16];
    private int rows;

    void emitAll() {
      for (int id = 1; id < tables.length; id++) {
        int[] first = new int[tables[getParentId(id)].count + 1];
        for (int child = 0; child < tables[id].count; child++) {
          first[tables[id].parents[child] + 1]++;
        }
        for (int parent = 1; parent < first.length; parent++) {
          first[parent] += first[parent - 1];
        }
        firstChild[id] = first;
      }
      enumerateScope(1);
      flushRows();
    }

    private void enumerateScope(int id) {
      if (id == tables.length) {
        addRow();
        return;
      }
      int parent = current[getParentId(id)];
      boolean any = false;
      if (parent != ABSENT) {
        for (int child = firstChild[id][parent]; child < firstChild[id][parent + 1]; child++) {
          if (tables[id].included[child]) {
            any = true;
            current[id] = child;
            enumerateScope(id + 1);
          }
        }
      }
      if (!any) {
        current[id] = ABSENT;
        enumerateScope(id + 1);
      }
    }

    private void addRow() {
      for (int id = 0; id < current.length; id++) {
        if (rows == picked[id].length) {
          picked[id] = Arrays.copyOf(picked[id], rows * 4);
        }
        picked[id][rows] = current[id];
      }
      if (++rows == Segment.BATCH_ROWS) {
        flushRows();
      }
    }

    private void flushRows() {
      if (rows > 0) {
        emitBatch(rows, this::selectColumn);
        rows = 0;
      }
    }

    private TextColumn selectColumn(int bindingIndex) {
      int[] occurrences = picked[layout.bindings.get(bindingIndex).scope().id];
      TextColumn column = columns[bindingIndex];
      if (column.isUniform() && Arrays.stream(occurrences, 0, rows).anyMatch(i -> i == ABSENT)) {
        column =
            new TextColumn(
                column.getData(), new int[] {column.getStart(0)}, new int[] {column.getLength(0)});
      }
      return column.selectRows(occurrences, rows);
    }

    private int getParentId(int id) {
      return Objects.requireNonNull(layout.scopes.get(id).parent).id;
    }
  }
}
