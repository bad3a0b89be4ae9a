package io.github.sparkrsd.runtime.data.vector;

import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A columnar batch of unconverted rows. The receiver may retain it.
 *
 * @param excludedRows the rows that a predicate of the row path excludes; only paging sees them
 */
public record TextBatch(int rowCount, List<TextColumn> columns, @Nullable BitSet excludedRows) {
  public TextBatch(int rowCount, List<TextColumn> columns) {
    this(rowCount, columns, null);
  }

  public boolean isExcluded(int row) {
    return excludedRows != null && excludedRows.get(row);
  }

  public TextBatch withColumns(List<TextColumn> newColumns) {
    return new TextBatch(rowCount, newColumns, excludedRows);
  }

  /** The rows from index {@code start} up to {@code end}. */
  public TextBatch sliceRows(int start, int end) {
    return new TextBatch(
        end - start,
        start == 0 ? columns : selectRows(IntStream.range(start, end).toArray()),
        excludedRows == null ? null : excludedRows.get(start, end));
  }

  public TextBatch removeExcludedRows() {
    if (excludedRows == null || excludedRows.isEmpty()) {
      return this;
    }
    int[] rows = IntStream.range(0, rowCount).filter(row -> !isExcluded(row)).toArray();
    return new TextBatch(rows.length, selectRows(rows));
  }

  private List<TextColumn> selectRows(int[] rows) {
    return columns.stream().map(column -> column.selectRows(rows, rows.length)).toList();
  }
}
