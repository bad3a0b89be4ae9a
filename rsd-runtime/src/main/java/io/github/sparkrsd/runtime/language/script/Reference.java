package io.github.sparkrsd.runtime.language.script;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A name in a script, whose parts may be computed.
 *
 * @param constantName the name, if no part of it is computed
 */
public record Reference(
    @Nullable Template item, Template attribute, @Nullable AttributeName constantName) {
  /** Wildcard for an item or attribute name that is known only at run time. */
  public static final String ANY = "*";

  public static Reference of(@Nullable Template item, Template attribute) {
    String itemText = item == null ? null : item.getConstantText();
    String attributeText = attribute.getConstantText();
    boolean isItemConstant = item == null || itemText != null;
    return new Reference(
        item,
        attribute,
        isItemConstant && attributeText != null
            ? AttributeName.parseName(itemText, attributeText)
            : null);
  }

  /** Returns a pattern for every possible name, with {@link #ANY} for the computed parts. */
  public AttributeName toNamePattern() {
    if (constantName != null) {
      return constantName;
    }
    String prefix = attribute.getLeadingText().stripLeading();
    int dotIndex = item == null ? prefix.indexOf('.') : -1;
    int hashIndex = prefix.indexOf('#', dotIndex + 1);
    String key =
        hashIndex >= 0
            ? prefix.substring(dotIndex + 1, hashIndex)
            : prefix.substring(dotIndex + 1) + (attribute.getConstantText() == null ? ANY : "");
    String itemName;
    if (item != null) {
      itemName = Objects.requireNonNullElse(item.getConstantText(), ANY).strip();
    } else if (dotIndex >= 0 || hashIndex >= 0) {
      itemName = prefix.substring(0, Math.max(dotIndex, 0));
    } else {
      return new AttributeName(ANY, ANY, ANY, AttributeName.ALL_VALUES);
    }
    return new AttributeName(
        AttributeName.toLowerCase(itemName),
        AttributeName.toLowerCase(key),
        key,
        AttributeName.ALL_VALUES);
  }
}
