package io.github.sparkrsd.runtime.format.reader;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Flattens a document naively, from a tree of maps, lists, strings and nulls. */
record TreeOracle(List<List<String>> levels, List<List<String>> fields) {
  /** The rows as {@link ReadResult} shows them. */
  List<List<String>> computeRows(Map<String, ?> root) {
    return computeRows(root, List.of()).stream()
        .map(row -> fields.stream().map(field -> row.getOrDefault(field, "-")).toList())
        .toList();
  }

  private List<Map<List<String>, String>> computeRows(Map<?, ?> object, List<String> path) {
    Map<List<String>, String> own = new HashMap<>();
    for (List<String> field : fields) {
      String name = field.get(field.size() - 1);
      if (field.subList(0, field.size() - 1).equals(path) && object.containsKey(name)) {
        own.put(field, String.valueOf(object.get(name)));
      }
    }
    List<Map<List<String>, String>> rows = List.of(own);
    boolean joined = false;
    for (String name : childrenOf(path)) {
      List<Map<List<String>, String>> children = new ArrayList<>();
      if (object.get(name) instanceof List<?> elements) {
        List<String> inner = Stream.concat(path.stream(), Stream.of(name)).toList();
        elements.forEach(element -> children.addAll(computeRows((Map<?, ?>) element, inner)));
      }
      if (!children.isEmpty()) {
        joined = true;
        rows =
            rows.stream()
                .flatMap(row -> children.stream().map(child -> mergeRows(row, child)))
                .toList();
      }
    }
    return joined || levels.contains(path) ? rows : List.of();
  }

  private List<String> childrenOf(List<String> path) {
    return levels.stream()
        .filter(level -> level.size() > path.size() && level.subList(0, path.size()).equals(path))
        .map(level -> level.get(path.size()))
        .distinct()
        .toList();
  }

  private static Map<List<String>, String> mergeRows(
      Map<List<String>, String> a, Map<List<String>, String> b) {
    Map<List<String>, String> both = new HashMap<>(a);
    both.putAll(b);
    return both;
  }
}
