package io.github.sparkrsd.runtime.common.config;

import io.github.sparkrsd.runtime.common.error.RsdException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses {@code name=value;name='quoted;value'} lists. */
final class ConnectionString {
  private static final Pattern JDBC_PREFIX = Pattern.compile("(?i)^\\s*jdbc:(cdata:)?\\w+:");
  private static final Pattern SEPARATORS = Pattern.compile("[\\s;]*+");
  private static final Pattern PAIR =
      Pattern.compile(
          "([^=;]++)=\\s*+(?:'((?:[^']++|'')*+)'|\"((?:[^\"]++|\"\")*+)\"|(?!['\"])([^;]*+))\\s*+(?:;|\\z)");

  private ConnectionString() {}

  static Map<String, String> parsePairs(String option, String connectionString) {
    String text = JDBC_PREFIX.matcher(connectionString).replaceFirst("");
    Map<String, String> pairs = new LinkedHashMap<>();
    Matcher pair = PAIR.matcher(text);
    for (int index = skipSeparators(text, 0);
        index < text.length();
        index = skipSeparators(text, pair.end())) {
      if (!pair.region(index, text.length()).lookingAt()) {
        // The text may be part of a secret, so the error reports only its position.
        throw RsdException.ofFatal(
            "Option "
                + option
                + " is malformed at character "
                + (index + 1)
                + ": expected name=value, with a value that holds ';' inside a pair of quotes.");
      }
      pairs.put(pair.group(1).strip(), unquoteValue(pair));
    }
    return pairs;
  }

  private static int skipSeparators(String text, int from) {
    Matcher separators = SEPARATORS.matcher(text).region(from, text.length());
    return separators.lookingAt() ? separators.end() : from;
  }

  private static String unquoteValue(Matcher pair) {
    if (pair.group(2) != null) {
      return pair.group(2).replace("''", "'");
    }
    return pair.group(3) != null ? pair.group(3).replace("\"\"", "\"") : pair.group(4).strip();
  }
}
