package io.github.sparkrsd.runtime.format.extract;

import io.github.sparkrsd.runtime.data.vector.TextBatch;
import io.github.sparkrsd.runtime.data.vector.TextColumn;
import io.github.sparkrsd.runtime.data.vector.TextColumnBuilder;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** The scopes' occurrences in one range of a document, with their values, not yet joined. */
public final class Segment {
  public static final int BATCH_ROWS = 4096;

  /** The occurrences of one scope. */
  static final class ScopeRows {
    int count;
    int[] parents;

    /** Whether the occurrence is part of some row of this segment. */
    boolean[] included;

    /**
     * If the last occurrence continues after the segment and is missing values, its number; else 0.
     */
    long pendingOccurrence;

    ScopeRows(int expected) {
      parents = new int[expected];
      included = new boolean[expected];
    }

    int addOccurrence(int parent) {
      if (count == parents.length) {
        parents = Arrays.copyOf(parents, count * 2);
        included = Arrays.copyOf(included, count * 2);
      }
      parents[count] = parent;
      return count++;
    }
  }

  final ScopeRows[] tables;

  /** In the order of {@link ExtractionPlan#bindings}. */
  final TextColumnBuilder[] columns;

  /** The bytes of the document that the segment covers. */
  long span;

  private final ExtractionPlan layout;

  Segment(ExtractionPlan layout, byte @Nullable [] document, IntUnaryOperator expectedByScope) {
    this.layout = layout;
    tables = new ScopeRows[layout.scopes.size()];
    for (int id = 0; id < tables.length; id++) {
      tables[id] = new ScopeRows(expectedByScope.applyAsInt(id));
    }
    columns = new TextColumnBuilder[layout.bindings.size()];
    for (int i = 0; i < columns.length; i++) {
      ExtractionPlan.FieldBinding binding = layout.bindings.get(i);
      int rows = tables[binding.scope().id].parents.length;
      int bytes = (int) Math.min((long) rows * layout.lastWidths[binding.field()], 1 << 20);
      columns[i] = new TextColumnBuilder(document, rows, bytes);
    }
  }

  boolean isComplete() {
    return Arrays.stream(tables).allMatch(table -> table.pendingOccurrence == 0);
  }

  /** Joins the occurrences and emits the rows. */
  void emitRows(Consumer<TextBatch> consumer) {
    if (tables[0].included[0]) {
      new SegmentJoiner(layout, this, consumer).emitRows();
    }
  }

  /** The columns by field binding: uniform for a scope that occurs once around the rows. */
  TextColumn[] buildColumns() {
    int borrowing = 0;
    for (TextColumnBuilder column : columns) {
      borrowing += column.isZeroCopy() ? 1 : 0;
    }
    TextColumn[] built = new TextColumn[columns.length];
    for (int i = 0; i < built.length; i++) {
      ExtractionPlan.FieldBinding binding = layout.bindings.get(i);
      int count = tables[binding.scope().id].count;
      if (count > 1) {
        layout.lastWidths[binding.field()] = columns[i].getByteCount() / count * 9 / 8 + 1;
      }
      built[i] =
          count == 1 && !binding.scope().children.isEmpty()
              ? columns[i].toUniformColumn(0)
              : columns[i].build(count, (int) span, borrowing);
    }
    return built;
  }
}
