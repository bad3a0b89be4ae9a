package io.github.sparkrsd.runtime.common.io;

import java.io.Serializable;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Which columns' paths have matched in the rows of a task or of a whole scan. Thread-safe. */
public final class ColumnMatches implements Serializable {
  private static final long serialVersionUID = 1L;

  private final Set<String> matchedColumns = new HashSet<>();
  private final Map<String, String> warningsByColumn = new LinkedHashMap<>();

  public synchronized void recordMatch(String column) {
    matchedColumns.add(column);
    warningsByColumn.remove(column);
  }

  /** Records rows without {@code column}. The warning applies unless other rows have it. */
  public synchronized void recordMiss(String column, String warning) {
    if (!matchedColumns.contains(column)) {
      warningsByColumn.putIfAbsent(column, warning);
    }
  }

  public synchronized boolean isRecorded(String column) {
    return matchedColumns.contains(column) || warningsByColumn.containsKey(column);
  }

  /** Merges this into {@code total}. */
  public synchronized void addTo(ColumnMatches total) {
    matchedColumns.forEach(total::recordMatch);
    warningsByColumn.forEach(total::recordMiss);
  }

  /** One warning for each column that matched in no row. */
  public synchronized List<String> getWarnings() {
    return List.copyOf(warningsByColumn.values());
  }
}
