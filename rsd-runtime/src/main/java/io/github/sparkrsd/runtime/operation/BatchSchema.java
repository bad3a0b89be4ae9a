package io.github.sparkrsd.runtime.operation;

import io.github.sparkrsd.runtime.language.script.AttributeName;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Maps attribute names to the column indexes of an operation's batches. */
public final class BatchSchema implements Serializable {
  private static final long serialVersionUID = 1L;

  private final List<String> names;
  private final Set<String> listNames;
  private final Map<String, Integer> indexesByKey = new HashMap<>();

  /**
   * If two columns have the same name, the later one is used.
   *
   * @param lists the names of multi-valued columns, whose cells are JSON arrays of strings
   */
  public BatchSchema(List<String> names, Set<String> lists) {
    this.names = List.copyOf(names);
    this.listNames = Set.copyOf(lists);
    for (int i = 0; i < names.size(); i++) {
      indexesByKey.put(AttributeName.toLowerCase(names.get(i)), i);
    }
  }

  /** Returns the index of the column with the lower-case name {@code key}, or -1. */
  public int getColumnIndex(String key) {
    return indexesByKey.getOrDefault(key, -1);
  }

  public List<String> getNames() {
    return names;
  }

  public boolean isList(int column) {
    return !listNames.isEmpty() && listNames.contains(names.get(column));
  }
}
