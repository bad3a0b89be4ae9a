package io.github.sparkrsd.runtime.execution.analysis;

import io.github.sparkrsd.runtime.language.script.AttributeName;
import io.github.sparkrsd.runtime.language.script.Reference;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Every attribute that a script writes. No other read can depend on an earlier iteration. */
final class Variables {
  /**
   * {@code item} may be {@link Reference#ANY}, and {@code key} may end in the wildcard {@code *}.
   */
  record Variable(String item, String key, int index) {
    boolean isExact() {
      return !item.equals(Reference.ANY) && !key.endsWith("*");
    }

    @Override
    public String toString() {
      return item.equals(AttributeName.INPUT) || item.startsWith(StackScope.STACK_PREFIX)
          ? key
          : item + "." + key;
    }
  }

  private final Map<String, Map<String, Set<Variable>>> exactVariables = new HashMap<>();
  private final Set<Variable> wildcardVariables = new HashSet<>();

  Variable addVariable(String item, String key, int index) {
    Variable variable = new Variable(item, key, index);
    if (variable.isExact()) {
      exactVariables
          .computeIfAbsent(item, unused -> new HashMap<>())
          .computeIfAbsent(key, unused -> new HashSet<>())
          .add(variable);
    } else {
      wildcardVariables.add(variable);
    }
    return variable;
  }

  /** The variables that a read of this item and pattern might see. */
  Set<Variable> findVisible(String item, String pattern) {
    Set<Variable> visible = new HashSet<>();
    for (String each : item.equals(Reference.ANY) ? exactVariables.keySet() : Set.of(item)) {
      visible.addAll(findExactMatches(each, pattern));
    }
    for (Variable variable : wildcardVariables) {
      boolean sameItem =
          item.equals(Reference.ANY)
              || variable.item().equals(Reference.ANY)
              || variable.item().equals(item);
      if (sameItem
          && (AttributeName.matchesPattern(variable.key(), pattern)
              || AttributeName.matchesPattern(pattern, variable.key()))) {
        visible.add(variable);
      }
    }
    return visible;
  }

  /** The variables that a write to {@code item} and {@code pattern} always overwrites. */
  Set<Variable> findOverwritten(String item, String pattern) {
    Set<Variable> covered = findExactMatches(item, pattern);
    if (pattern.endsWith("*")) {
      wildcardVariables.stream()
          .filter(
              variable ->
                  variable.item().equals(item)
                      && AttributeName.matchesPattern(pattern, variable.key()))
          .forEach(covered::add);
    }
    return covered;
  }

  private Set<Variable> findExactMatches(String item, String pattern) {
    Map<String, Set<Variable>> byKey = exactVariables.getOrDefault(item, Map.of());
    if (!pattern.endsWith("*")) {
      return new HashSet<>(byKey.getOrDefault(pattern, Set.of()));
    }
    Set<Variable> matches = new HashSet<>();
    byKey.forEach(
        (key, variables) ->
            matches.addAll(AttributeName.matchesPattern(pattern, key) ? variables : Set.of()));
    return matches;
  }
}
