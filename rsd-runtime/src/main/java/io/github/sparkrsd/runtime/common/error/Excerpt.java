package io.github.sparkrsd.runtime.common.error;

/** Quotes a value for an error message, and truncates a long one. */
public final class Excerpt {
  private static final int MAX_LENGTH = 80;
  private static final int MAX_PARTIAL_WORD_LENGTH = 10;

  private Excerpt() {}

  /** The value in single quotes, or its prefix and its length. */
  public static String of(String value) {
    if (value.length() <= MAX_LENGTH) {
      return "'" + value + "'";
    }
    // Callers redact afterwards: the ellipsis marks a prefix that may belong to a secret.
    int truncationIndex =
        Math.min(MAX_LENGTH, value.lastIndexOf(' ', MAX_LENGTH) + 1 + MAX_PARTIAL_WORD_LENGTH);
    int end =
        Character.isLowSurrogate(value.charAt(truncationIndex))
            ? truncationIndex - 1
            : truncationIndex;
    return "'" + value.substring(0, end) + "...' (" + value.length() + " characters)";
  }

  /** The text, or its first characters and an ellipsis. */
  public static String truncateText(String text, int maxLength) {
    return text.length() <= maxLength ? text : text.substring(0, maxLength) + "...";
  }
}
