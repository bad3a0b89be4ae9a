package io.github.sparkrsd.runtime.format.schema;

import java.util.Collection;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Detects JSON objects whose keys are data, such as dates or ids, and not field names. */
public final class KeyedObjects {
  /** A number, a date, a short code such as Q42, a push id, or an id with at least 4 digits. */
  private static final Pattern DATA_KEY =
      Pattern.compile(
          "-?\\d+(\\.\\d+)?|\\d{4}-\\d\\d.{0,30}|[A-Z]{1,3}\\d+|-[\\w-]{19}"
              + "|(?=(\\D*+\\d){4})[\\w:./-]{6,80}(?<![a-z_]{4}\\d{4})");

  private static final Pattern CODE_KEY = Pattern.compile("[A-Z]{2,3}");
  private static final int MIN_CODE_KEYS = 8;
  private static final int MIN_NAMED_MAP_KEYS = 20;
  private static final int MAX_STRUCT_FIELDS = 1000;

  private KeyedObjects() {}

  /** Whether {@code name} looks like a value, such as 7, 2024-01-31 or a UUID. */
  public static boolean isDataKey(String name) {
    return DATA_KEY.matcher(name).matches();
  }

  /** Whether the sampled occurrences of {@code objects} are better typed as a map than a struct. */
  public static boolean isMap(Collection<SchemaNode> objects) {
    var members = objects.stream().flatMap(node -> node.getChildren().stream()).toList();
    Set<String> keys = collectNames(members);
    long objectCount = countOccurrences(objects);
    // On average a key is in at most a tenth of the objects.
    boolean isSparse = countOccurrences(members) * 10 <= objectCount * keys.size();
    return hasDataKeys(members)
        || keys.size() > MAX_STRUCT_FIELDS
        || (keys.size() >= MIN_CODE_KEYS && keys.stream().allMatch(CODE_KEY.asMatchPredicate()))
        || (keys.size() >= MIN_NAMED_MAP_KEYS && (isSparse || areSimilarObjects(members)));
  }

  static boolean hasDataKeys(Collection<SchemaNode> members) {
    return !members.isEmpty() && members.stream().allMatch(node -> isDataKey(node.getName()));
  }

  /** Whether each member is one object that has more than half of the keys of all of them. */
  static boolean areSimilarObjects(Collection<SchemaNode> members) {
    int keyCount =
        collectNames(members.stream().flatMap(node -> node.getChildren().stream()).toList()).size();
    return members.stream()
        .allMatch(node -> !node.isArray() && node.getChildren().size() * 2 > keyCount);
  }

  private static Set<String> collectNames(Collection<SchemaNode> nodes) {
    return nodes.stream().map(SchemaNode::getName).collect(Collectors.toSet());
  }

  private static long countOccurrences(Collection<SchemaNode> nodes) {
    return nodes.stream().mapToLong(SchemaNode::getOccurrenceCount).sum();
  }
}
