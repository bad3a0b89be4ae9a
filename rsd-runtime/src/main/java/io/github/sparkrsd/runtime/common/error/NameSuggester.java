package io.github.sparkrsd.runtime.common.error;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Suggests the known name with the smallest edit distance from a mistyped one. */
public final class NameSuggester {
  private static final int MAX_COMPARED_LENGTH = 200;
  private static final LevenshteinDistance DISTANCE = LevenshteinDistance.getDefaultInstance();

  private NameSuggester() {}

  /** The candidates closest to {@code name}, best first, ignoring case. */
  public static List<String> findNearest(String name, Collection<String> candidates, int count) {
    String normalizedName = normalizeName(name);
    return candidates.stream()
        .map(
            candidate ->
                Map.entry(candidate, computeDistance(normalizedName, normalizeName(candidate))))
        .sorted(Map.Entry.<String, Integer>comparingByValue().thenComparing(Map.Entry::getKey))
        .limit(count)
        .map(Map.Entry::getKey)
        .toList();
  }

  /** A sentence, with a leading space, to append to an error; empty without candidates. */
  public static String formatHint(String name, Collection<String> candidates) {
    List<String> best = findNearest(name, candidates, 1);
    return best.isEmpty() ? "" : " The nearest known name is '" + best.get(0) + "'.";
  }

  /** The second term favours transposed letters, which Levenshtein counts as two edits. */
  private static int computeDistance(String a, String b) {
    return DISTANCE.apply(a, b) + DISTANCE.apply(sortCharacters(a), sortCharacters(b));
  }

  private static String sortCharacters(String text) {
    char[] characters = text.toCharArray();
    Arrays.sort(characters);
    return new String(characters);
  }

  private static String normalizeName(String name) {
    return name.substring(0, Math.min(name.length(), MAX_COMPARED_LENGTH)).toLowerCase(Locale.ROOT);
  }
}
