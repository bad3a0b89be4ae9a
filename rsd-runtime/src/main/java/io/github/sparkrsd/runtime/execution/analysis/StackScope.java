package io.github.sparkrsd.runtime.execution.analysis;

import io.github.sparkrsd.runtime.language.script.AttributeName;
import io.github.sparkrsd.runtime.language.script.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The item stack at one program point. Its depth and aliases are known statically. */
record StackScope(int depth, Map<String, Integer> aliases) {
  static final String STACK_PREFIX = "_out";
  static final StackScope TOP = new StackScope(0, Map.of());

  StackScope enterCall(Statement.Call call) {
    Map<String, Integer> inner = new HashMap<>(aliases);
    inner.put(call.out(), depth + 1);
    return new StackScope(depth + 1, inner);
  }

  /** Returns the same name for all aliases of {@code item}. */
  String getCanonicalName(String item) {
    if (item.isEmpty() || item.equals("_") || item.equals(STACK_PREFIX)) {
      return getStackItemName(depth);
    }
    return aliases.containsKey(item) ? getStackItemName(aliases.get(item)) : item;
  }

  /** The items that a read of {@code item} may search. */
  List<String> getSearchedItems(String item) {
    return item.isEmpty()
        ? IntStream.rangeClosed(0, depth).mapToObj(StackScope::getStackItemName).toList()
        : List.of(getCanonicalName(item));
  }

  /** The stack depth of a canonical item name; 0 for an item that is no call's row. */
  static int getDepth(String item) {
    return item.matches(STACK_PREFIX + "\\d{1,9}")
        ? Integer.parseInt(item.substring(STACK_PREFIX.length()))
        : 0;
  }

  private static String getStackItemName(int depth) {
    return depth == 0 ? AttributeName.INPUT : STACK_PREFIX + depth;
  }
}
