package io.github.sparkrsd.runtime.format.path;

import io.github.sparkrsd.runtime.common.error.RsdException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A row path with named parts, such as {@code column:$.head;row:$.body}. */
public final class LabelledPaths {
  private static final Pattern LABELLED =
      Pattern.compile("(?is)(row|column|columnname|name|value)\\s*:\\s*([$/].*)");

  private final Map<String, String> paths = new HashMap<>();

  public LabelledPaths(String rowPath) {
    for (String part : ParsedPath.splitList(rowPath)) {
      Matcher labelled = LABELLED.matcher(part);
      if (labelled.matches()) {
        paths.put(labelled.group(1).toLowerCase(Locale.ROOT), labelled.group(2));
      }
    }
  }

  public @Nullable String findPath(String label) {
    return paths.get(label);
  }

  public String requirePath(String label, String usage) {
    String path = findPath(label);
    if (path == null) {
      throw RsdException.ofFatal("The row path is missing its '" + label + ":' part. " + usage);
    }
    return path;
  }

  /** The index in {@code names} that {@code path} matches, preferring the exact case; else -1. */
  public static int indexOf(String path, List<String> names) {
    for (String candidate : getCandidateNames(path)) {
      int exact = names.indexOf(candidate);
      for (int i = 0; exact < 0 && i < names.size(); i++) {
        exact = names.get(i).equalsIgnoreCase(candidate) ? i : -1;
      }
      if (exact >= 0) {
        return exact;
      }
    }
    return -1;
  }

  public static boolean isExactName(String path, String name) {
    return getCandidateNames(path).contains(name);
  }

  /** The whole path, then its last step. */
  private static List<String> getCandidateNames(String path) {
    return List.of(
        path, path.substring(Math.max(path.lastIndexOf('/'), path.lastIndexOf('@')) + 1));
  }
}
