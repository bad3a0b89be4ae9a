package io.github.sparkrsd.runtime.format.path;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One step of a path: a name, and which of its occurrences. An array is a repeated name.
 *
 * @param quoted the name is a key in exactly this case, and means nothing else
 * @param prefix the XML namespace prefix, empty if there is none; null in other formats
 * @param starCount the number of {@code [*]} after the name
 * @param predicate the condition that an occurrence must satisfy
 */
public record Step(
    String name,
    int index,
    boolean quoted,
    @Nullable String prefix,
    int starCount,
    @Nullable PathPredicate predicate) {
  private static final int PREFIX_DISTANCE = 1;

  /** The prefix of {@code [':title']}, which matches only an XML element without a prefix. */
  public static final String NO_PREFIX = ":";

  /** The least {@link #getDistance} of a key in another case. */
  public static final int CASE_DISTANCE = 32;

  public static final int ANY_INDEX = -1;

  /** Not a bare star, which a key may be. */
  public static final String ANY_NAME = "\0*";

  /** The synthetic first step of every JSON path. */
  public static final Step JSON_ROOT = of("json");

  private static final Pattern ARRAY_INDEX = Pattern.compile("0|[1-9]\\d{0,8}");

  /** The last step of a path to a value as it is written. */
  public static final String MARKUP = "node()";

  /** The last step of a path to the key or element name of a value. */
  public static final String NAME = "name()";

  /** The path of a column for the data of a row that no other column reads. */
  public static final String RESCUED = "rescued()";

  public Step(String name, int index) {
    this(name, index, false, null);
  }

  public Step(String name, int index, boolean quoted, @Nullable String prefix) {
    this(name, index, quoted, prefix, 0, null);
  }

  /** This step with another name, and the same selection of occurrences. */
  public Step withName(String newName, @Nullable String newPrefix) {
    return new Step(newName, index, quoted, newPrefix, starCount, predicate);
  }

  public Step withSelection(int newStarCount, @Nullable PathPredicate newPredicate) {
    return new Step(name, index, quoted, prefix, newStarCount, newPredicate);
  }

  /** Splits the prefix from a name such as {@code media:title} or {@code @xml:lang}. */
  public static Step ofXml(String key, int index, boolean quoted) {
    if (quoted && key.startsWith(NO_PREFIX)) {
      return new Step(key.substring(NO_PREFIX.length()), index, true, NO_PREFIX);
    }
    int start = key.startsWith("@") ? 1 : 0;
    int colon = key.indexOf(':');
    return colon <= start
        ? new Step(key, index, quoted, "")
        : new Step(
            key.substring(0, start) + key.substring(colon + 1),
            index,
            quoted,
            key.substring(start, colon));
  }

  /** The name with its prefix. */
  public String getQualifiedName() {
    if (prefix == null || prefix.isEmpty() || prefix.equals(NO_PREFIX)) {
      return name;
    }
    return name.startsWith("@") ? "@" + prefix + ":" + name.substring(1) : prefix + ":" + name;
  }

  /** Whether this is the unquoted, unindexed segment {@code keyword}, such as {@code ..}. */
  public boolean isKeyword(String keyword) {
    return name.equals(keyword) && index == ANY_INDEX && !quoted;
  }

  private Step parseKey(String key) {
    return prefix == null ? of(key) : ofXml(key, ANY_INDEX, false);
  }

  public static Step of(String name) {
    return new Step(name, ANY_INDEX);
  }

  public boolean isWildcard() {
    return name.equals(ANY_NAME);
  }

  /** For a key that matches: 0 if it does so exactly, and more the less closely it does. */
  public int getDistance(String key) {
    Step other = parseKey(key);
    return isWildcard()
        ? 0
        : (name.equals(other.name) ? 0 : CASE_DISTANCE)
            + (hasSamePrefix(other) ? 0 : PREFIX_DISTANCE);
  }

  private boolean hasSamePrefix(Step key) {
    return Objects.equals(NO_PREFIX.equals(prefix) ? "" : prefix, key.prefix);
  }

  public boolean matchesKey(String key) {
    Step other = parseKey(key);
    if (!quoted) {
      return isWildcard() || name.equalsIgnoreCase(other.name);
    }
    if (NO_PREFIX.equals(prefix)) {
      return name.equals(other.name) && hasSamePrefix(other);
    }
    // Prefixes may differ between documents, but ['media:title'] is never the element title.
    boolean lacksPrefix = prefix != null && !prefix.isEmpty() && "".equals(other.prefix);
    return name.equals(other.name) && !lacksPrefix;
  }

  public boolean acceptsIndex(int occurrence) {
    return index == ANY_INDEX || index == occurrence;
  }

  /** Whether a column's step stays within the rows that this step of a row path leads to. */
  public boolean coversStep(Step column) {
    return !column.isKeyword(NAME)
        && (column.isWildcard() || matchesKey(column.name))
        && (column.index == ANY_INDEX || column.index == index)
        && (column.predicate == null || column.predicate.equals(predicate));
  }

  /** The array index that a numeric name denotes, as in {@code tags.0}, else {@link #ANY_INDEX}. */
  public int toArrayIndex() {
    return ARRAY_INDEX.matcher(name).matches() ? Integer.parseInt(name) : ANY_INDEX;
  }

  /** Resolves {@code path} against {@code base}; each leading {@code ..} removes one step. */
  public static List<Step> resolveRelative(List<Step> base, List<Step> path) {
    return base.size() > 1 && !path.isEmpty() && path.get(0).isKeyword("..")
        ? resolveRelative(base.subList(0, base.size() - 1), path.subList(1, path.size()))
        : concatSteps(base, path);
  }

  /** Each path of at least {@code minLength} steps, with its last name read as an attribute. */
  public static List<List<Step>> getAttributeInterpretations(
      List<List<Step>> paths, int minLength) {
    List<List<Step>> interpretations = new ArrayList<>();
    for (List<Step> steps : paths) {
      Step last = steps.size() < minLength ? null : steps.get(steps.size() - 1);
      if (last != null && !last.quoted) {
        Step attribute =
            ofXml("@" + last.getQualifiedName(), ANY_INDEX, false)
                .withSelection(last.starCount, last.predicate);
        interpretations.add(concatSteps(steps.subList(0, steps.size() - 1), List.of(attribute)));
      }
    }
    return interpretations;
  }

  public static List<Step> concatSteps(List<Step> first, List<Step> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
