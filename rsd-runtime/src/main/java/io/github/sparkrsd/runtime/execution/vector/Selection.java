package io.github.sparkrsd.runtime.execution.vector;

import io.github.sparkrsd.runtime.data.vector.TextColumn;
import java.util.Arrays;
import java.util.function.IntPredicate;

/**
 * A selection vector: the indexes, in ascending order, of the rows that an operation applies to.
 */
final class Selection {
  static final Selection EMPTY = new Selection(new int[0], 0);

  private final int[] rows;
  private final int size;

  private Selection(int[] rows, int size) {
    this.rows = rows;
    this.size = size;
  }

  static Selection ofAll(int rowCount) {
    int[] rows = new int[rowCount];
    for (int row = 0; row < rowCount; row++) {
      rows[row] = row;
    }
    return new Selection(rows, rowCount);
  }

  int getSize() {
    return size;
  }

  boolean isEmpty() {
    return size == 0;
  }

  int getRow(int index) {
    return rows[index];
  }

  int getLastRow() {
    return rows[size - 1];
  }

  boolean containsRow(int row) {
    return Arrays.binarySearch(rows, 0, size, row) >= 0;
  }

  Selection filterRows(IntPredicate predicate) {
    int[] matches = new int[size];
    int matchCount = 0;
    for (int i = 0; i < size; i++) {
      matches[matchCount] = rows[i];
      matchCount += predicate.test(rows[i]) ? 1 : 0;
    }
    return new Selection(matches, matchCount);
  }

  /** As {@link #filterRows(IntPredicate)}, with one test if the predicate's inputs are uniform. */
  Selection filterRows(boolean isUniform, IntPredicate predicate) {
    if (!isUniform || isEmpty()) {
      return filterRows(predicate);
    }
    return predicate.test(rows[0]) ? this : EMPTY;
  }

  /** Returns the rows in which {@code column} is missing or null. */
  Selection filterUnsetRows(TextColumn column) {
    for (int i = 0; i < (column.isUniform() ? Math.min(1, size) : size); i++) {
      if (column.getLength(rows[i]) < 0) {
        return filterRows(column.isUniform(), row -> column.getLength(row) < 0);
      }
    }
    return EMPTY;
  }

  /** Returns the rows that are not in {@code subset}. */
  Selection subtractRows(Selection subset) {
    if (subset.isEmpty() || subset.size == size) {
      return subset.isEmpty() ? this : EMPTY;
    }
    int[] remaining = new int[size];
    int remainingCount = 0;
    int subsetIndex = 0;
    for (int i = 0; i < size; i++) {
      int excluded = subsetIndex < subset.size && subset.rows[subsetIndex] == rows[i] ? 1 : 0;
      remaining[remainingCount] = rows[i];
      remainingCount += 1 - excluded;
      subsetIndex += excluded;
    }
    return new Selection(remaining, remainingCount);
  }

  /** Returns a column that has only the selected rows. */
  TextColumn compactColumn(TextColumn column) {
    return column.selectRows(rows, size);
  }
}
