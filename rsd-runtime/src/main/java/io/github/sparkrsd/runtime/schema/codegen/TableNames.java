package io.github.sparkrsd.runtime.schema.codegen;

import io.github.sparkrsd.runtime.common.error.NameSuggester;
import io.github.sparkrsd.runtime.common.error.RsdException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Chooses among tables by name. */
public final class TableNames {
  private static final int MAX_LISTED_NAMES = 20;

  private TableNames() {}

  /** The name that matches, in the exact case or else in any. */
  public static Optional<String> findName(String requested, Collection<String> names) {
    return names.contains(requested)
        ? Optional.of(requested)
        : names.stream().filter(requested.strip()::equalsIgnoreCase).findFirst();
  }

  /**
   * As {@link #findName}, but fails with the tables of {@code sourceName}. {@code requested} may be
   * null if there is one table.
   */
  public static String resolveName(
      @Nullable String requested, List<String> names, String sourceName) {
    if (names.isEmpty()) {
      throw RsdException.ofFatal("There are no tables in " + sourceName + ".");
    }
    if (requested == null && names.size() == 1) {
      return names.get(0);
    }
    String listed =
        String.join(", ", names.subList(0, Math.min(names.size(), MAX_LISTED_NAMES)))
            + (names.size() > MAX_LISTED_NAMES
                ? " and " + (names.size() - MAX_LISTED_NAMES) + " more"
                : "");
    if (requested == null) {
      throw RsdException.ofFatal(
          "Name a table of " + sourceName + " in the option table. It has " + listed + ".");
    }
    return findName(requested, names)
        .orElseThrow(
            () ->
                RsdException.ofFatal(
                    "There is no table '"
                        + requested
                        + "' in "
                        + sourceName
                        + "."
                        + NameSuggester.formatHint(requested, names)
                        + " It has "
                        + listed
                        + "."));
  }

  /** The name, with a number added if it is taken. */
  public static String reserveUniqueName(String preferred, Set<String> usedNames) {
    String base = preferred.isBlank() ? "_" : preferred.strip();
    String name = base;
    for (int copy = 2; !usedNames.add(name); copy++) {
      name = base + "_" + copy;
    }
    return name;
  }

  /** Converts a table name from the data to a safe, non-hidden file name. */
  public static String toFileStem(String table) {
    String safe = table.replaceAll("[^\\p{L}\\p{N} ._-]", "_").replaceFirst("^[._ ]+", "");
    return safe.isEmpty() ? "table" : safe;
  }
}
