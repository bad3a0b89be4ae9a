package io.github.sparkrsd.runtime.operation.taint;

import io.github.sparkrsd.runtime.common.error.RsdException;
import java.util.List;
import org.apache.commons.lang3.StringUtils;

/** Writes a CSV body so that a value from a row or a filter stays in one field. */
final class CsvBodyEncoder {
  private static final String SEPARATORS = ",;\t\r\n";

  private CsvBodyEncoder() {}

  static String encodeBody(TaintedString body) {
    StringBuilder csv = new StringBuilder();
    List<TaintedString.Fragment> fragments = body.fragments();
    boolean inQuotes = false;
    for (int i = 0; i < fragments.size(); i++) {
      TaintedString.Fragment fragment = fragments.get(i);
      String text = fragment.text();
      if (!fragment.isValue() || !fragment.isFromFilter()) {
        inQuotes ^= StringUtils.countMatches(text, '"') % 2 == 1;
      } else if (inQuotes) {
        text = text.replace("\"", "\"\"");
      } else if (StringUtils.containsAny(text, SEPARATORS + '"')) {
        requireWholeField(csv, i + 1 < fragments.size() ? fragments.get(i + 1).text() : "");
        text = '"' + text.replace("\"", "\"\"") + '"';
      }
      csv.append(text);
    }
    return csv.toString();
  }

  private static void requireWholeField(CharSequence before, String after) {
    if ((!before.isEmpty() && SEPARATORS.indexOf(before.charAt(before.length() - 1)) < 0)
        || (!after.isEmpty() && SEPARATORS.indexOf(after.charAt(0)) < 0)) {
      throw RsdException.ofScript(
          "A value with a separator or a quote is part of an unquoted field of a CSV body. Put the field in double quotes.");
    }
  }
}
