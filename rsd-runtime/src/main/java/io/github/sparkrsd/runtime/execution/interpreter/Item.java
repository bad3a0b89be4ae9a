package io.github.sparkrsd.runtime.execution.interpreter;

import io.github.sparkrsd.runtime.language.script.AttributeName;
import io.github.sparkrsd.runtime.operation.OriginPolicy;
import io.github.sparkrsd.runtime.operation.taint.TaintedString;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A set of attributes, optionally backed by an operation's row. A value is a {@code CharSequence}
 * or, if multi-valued, a list of them with null at unset indexes.
 */
final class Item implements Serializable {
  private static final long serialVersionUID = 1L;

  /** A null value shadows the row's value. */
  record Attribute(String originalName, @Nullable Object value) implements Serializable {}

  private HashMap<String, Attribute> assignedAttributes = new HashMap<>();

  /** Whether the map is shared with a copy, so that it must be copied before a write. */
  private boolean shared;

  private @Nullable Row row;
  private OriginPolicy.History originHistory = OriginPolicy.History.EMPTY;

  Item copyOnWrite() {
    Item copy = new Item();
    copy.assignedAttributes = assignedAttributes;
    copy.row = row;
    copy.originHistory = originHistory;
    copy.shared = true;
    shared = true;
    return copy;
  }

  /** Clears the attributes and sets the backing row. */
  void resetToRow(@Nullable Row nextRow) {
    if (shared) {
      assignedAttributes = new HashMap<>();
      shared = false;
    } else if (!assignedAttributes.isEmpty()) {
      assignedAttributes.clear();
    }
    row = nextRow;
  }

  OriginPolicy.History getOriginHistory() {
    return originHistory;
  }

  void setOriginHistory(OriginPolicy.History history) {
    originHistory = history;
  }

  /** Taints row values on read, so that rows that are only pushed have no tainting cost. */
  @Nullable Object getValue(String key) {
    Attribute attribute = assignedAttributes.get(key);
    return attribute != null
        ? attribute.value()
        : row == null ? null : taintValue(row.getValue(key), row.getSource());
  }

  private static @Nullable Object taintValue(
      @Nullable Object rowValue, TaintedString.Source source) {
    if (rowValue instanceof List<?> list) {
      return list.stream().map(value -> taintValue(value, source)).toList();
    }
    return rowValue instanceof String text
        ? TaintedString.of(TaintedString.Fragment.of(text, source))
        : rowValue;
  }

  /** Returns the backing row, or null if the script has overwritten {@code key}. */
  @Nullable Row getSourceRow(String key) {
    return assignedAttributes.containsKey(key) ? null : row;
  }

  /** Stores a value; null removes it. */
  void setValue(AttributeName name, @Nullable CharSequence value) {
    if (name.index() == AttributeName.ALL_VALUES) {
      putValue(name, value);
      return;
    }

    copyIfShared();
    Object previous = getValue(name.key());
    List<@Nullable CharSequence> values =
        previous instanceof ArrayList && assignedAttributes.containsKey(name.key())
            ? toValueList(previous)
            : new ArrayList<>(toValueList(previous));
    int index = name.index() == AttributeName.NEXT_INDEX ? values.size() : name.index() - 1;
    while (values.size() <= index) {
      values.add(null);
    }
    values.set(index, value);
    putValue(name, values);
  }

  /** Stores a value in the representation that {@link #getValue} returns. */
  void putValue(AttributeName name, @Nullable Object value) {
    copyIfShared();
    assignedAttributes.put(name.key(), new Attribute(name.originalKey(), value));
  }

  private void copyIfShared() {
    if (shared) {
      assignedAttributes = new HashMap<>(assignedAttributes);
      assignedAttributes.replaceAll(
          (key, attribute) ->
              new Attribute(attribute.originalName(), copyValue(attribute.value())));
      shared = false;
    }
  }

  /** The attributes that match, by key in alphabetical order. */
  Map<String, Attribute> findAttributes(String pattern) {
    Map<String, Attribute> matches = new TreeMap<>();
    for (String name : row == null ? List.<String>of() : row.getNames()) {
      String key = AttributeName.toLowerCase(name);
      if (AttributeName.matchesPattern(pattern, key)) {
        matches.put(key, new Attribute(name, getValue(key)));
      }
    }
    assignedAttributes.forEach(
        (key, attribute) -> {
          if (AttributeName.matchesPattern(pattern, key)) {
            matches.put(key, attribute);
          }
        });
    matches.values().removeIf(attribute -> attribute.value() == null);
    return matches;
  }

  /** The attributes that the script assigned, excluding the row's. */
  Collection<Attribute> getAssignedAttributes() {
    return assignedAttributes.values();
  }

  /** Returns a copy that later appends do not affect. */
  static @Nullable Object copyValue(@Nullable Object value) {
    return value instanceof List<?> list ? new ArrayList<>(list) : value;
  }

  @SuppressWarnings("unchecked") // Nothing else is ever stored.
  static List<@Nullable CharSequence> toValueList(@Nullable Object value) {
    return value == null
        ? List.of()
        : value instanceof CharSequence text ? List.of(text) : (List<@Nullable CharSequence>) value;
  }
}
