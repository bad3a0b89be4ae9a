package io.github.sparkrsd.runtime.format.reader;

import io.github.sparkrsd.runtime.common.error.NameSuggester;
import io.github.sparkrsd.runtime.format.Format;
import io.github.sparkrsd.runtime.format.path.Step;
import io.github.sparkrsd.runtime.format.schema.SchemaNode;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Suggests paths of a document in place of one that matches nothing. */
final class NearestPaths {
  private static final int MAX_SUGGESTIONS = 3;
  private static final int MAX_CANDIDATES = 2000;

  private NearestPaths() {}

  /** Paths with the same last step rank first: the field is often under another parent. */
  static List<String> findNearest(List<Step> steps, SchemaNode document, Format format) {
    Map<String, String> originalPaths = new TreeMap<>();
    document.getDescendants().stream()
        .skip(1)
        .limit(MAX_CANDIDATES)
        .forEach(
            node ->
                originalPaths.put(
                    normalizePath(node.getSteps()),
                    format == Format.CSV ? node.getName() : node.getPath()));
    String path = normalizePath(steps);
    String lastStep = path.substring(Math.max(0, path.lastIndexOf('/')));
    return Stream.concat(
            originalPaths.keySet().stream().filter(candidate -> candidate.endsWith(lastStep)),
            NameSuggester.findNearest(path, originalPaths.keySet(), MAX_SUGGESTIONS).stream())
        .distinct()
        .limit(MAX_SUGGESTIONS)
        .map(originalPaths::get)
        .toList();
  }

  private static String normalizePath(List<Step> steps) {
    return steps.stream()
        .map(step -> "/" + step.name().toLowerCase(Locale.ROOT).replace('.', '/'))
        .collect(Collectors.joining());
  }
}
