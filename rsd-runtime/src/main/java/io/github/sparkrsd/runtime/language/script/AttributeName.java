package io.github.sparkrsd.runtime.language.script;

import io.github.sparkrsd.runtime.common.error.RsdException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A resolved {@code item.attribute#index}.
 *
 * @param item lower case; empty for an unqualified name
 * @param key the attribute in lower case; empty for the item as a whole
 * @param originalKey the attribute as written
 * @param index 1-based, or {@link #ALL_VALUES} or {@link #NEXT_INDEX}
 */
public record AttributeName(String item, String key, String originalKey, int index) {
  /** No {@code #}: all the values. */
  public static final int ALL_VALUES = 0;

  /** {@code #} without an index: reads the value count, or appends a value. */
  public static final int NEXT_INDEX = -1;

  public static final String INPUT = "_input";
  public static final String CONNECTION = "_connection";
  public static final String ROWS_NEXT = "rows@next";

  /** The attribute in which a search keeps its current record. */
  public static final String RECORD = "_record";

  private static final int MAX_INDEX = 1_000_000;

  /** If {@code item} is null, the first dot in {@code attribute} separates the item name. */
  public static AttributeName parseName(@Nullable String item, String attribute) {
    String rest = attribute.strip();
    int dotIndex = item == null ? rest.indexOf('.') : -1;
    String itemName = item != null ? item.strip() : rest.substring(0, Math.max(dotIndex, 0));
    rest = rest.substring(dotIndex + 1);
    int hashIndex = rest.lastIndexOf('#');
    int index = ALL_VALUES;
    if (hashIndex >= 0 && rest.chars().skip(hashIndex + 1L).allMatch(c -> c >= '0' && c <= '9')) {
      index = parseIndex(rest.substring(hashIndex + 1));
      rest = rest.substring(0, hashIndex);
    }
    return new AttributeName(toLowerCase(itemName), toLowerCase(rest), rest, index);
  }

  private static int parseIndex(String digits) {
    if (digits.isEmpty()) {
      return NEXT_INDEX;
    }
    int index = digits.length() > 9 ? 0 : Integer.parseInt(digits);
    if (index < 1 || index > MAX_INDEX) {
      throw RsdException.ofScript(
          "The index #" + digits + " is out of range: indexes run from 1 to " + MAX_INDEX + ".");
    }
    return index;
  }

  public static String toLowerCase(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  /**
   * Whether {@code key} is {@code pattern}, or starts with what precedes its trailing {@code *}.
   */
  public static boolean matchesPattern(String pattern, String key) {
    return pattern.endsWith("*")
        ? key.regionMatches(0, pattern, 0, pattern.length() - 1)
        : key.equals(pattern);
  }

  /** Whether this matches several attributes: a whole item, or a key that ends in {@code *}. */
  public boolean isWildcard() {
    return key.isEmpty() || key.endsWith("*");
  }

  /** The key as a pattern for {@link #matchesPattern}. */
  public String toPattern() {
    return key.isEmpty() ? "*" : key;
  }

  @Override
  public String toString() {
    String suffix = index == ALL_VALUES ? "" : index == NEXT_INDEX ? "#" : "#" + index;
    return (item.isEmpty() || key.isEmpty() ? item : item + ".") + originalKey + suffix;
  }
}
