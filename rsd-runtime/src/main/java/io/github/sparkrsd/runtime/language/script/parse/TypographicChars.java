package io.github.sparkrsd.runtime.language.script.parse;

import org.apache.commons.lang3.StringUtils;

/** Handles the no-break spaces and curly quotes that browsers and word processors insert. */
final class TypographicChars {
  private static final String SPACES = " \t\n\r\f\u00a0";

  private TypographicChars() {}

  static String stripSpaces(String text) {
    return StringUtils.strip(text, SPACES);
  }

  /** Returns the characters that close the quote {@code first}; empty if it is not a quote. */
  static String getClosingQuotes(char first) {
    return switch (first) {
      case '"' -> "\"";
      case '\'' -> "'";
      case '“', '”', '„' -> "\"“”";
      case '‘', '’' -> "'‘’";
      default -> "";
    };
  }
}
