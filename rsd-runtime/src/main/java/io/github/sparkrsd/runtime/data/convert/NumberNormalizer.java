package io.github.sparkrsd.runtime.data.convert;

import io.github.sparkrsd.runtime.common.error.Excerpt;
import io.github.sparkrsd.runtime.common.error.RsdException;
import java.util.regex.Pattern;

/** Normalizes a sequence of numbers such as 1,234.5 or 1.234,5 to 1234.5. Not thread-safe. */
public final class NumberNormalizer {
  private static final int MAX_TEXT_LENGTH = 100;
  private static final Pattern AMBIGUOUS = Pattern.compile("[+-]?[1-9]\\d{0,2}[.,]\\d{3}");
  private static final Pattern WITH_POINT =
      Pattern.compile("[+-]?[1-9]\\d{0,2}([,'\u2019\\h])\\d{3}(\\1\\d{3})*(\\.\\d+)?");
  private static final Pattern WITH_COMMA =
      Pattern.compile("[+-]?(\\d+|[1-9]\\d{0,2}([.'\u2019\\h])\\d{3}(\\2\\d{3})*)(,\\d+)?");

  private boolean decimalComma;

  /** Whether an earlier value had a decimal comma, which makes 1.234 ambiguous. */
  boolean hasSeenDecimalComma() {
    return decimalComma;
  }

  /** Returns the normalized number, or the text if it matches no number format. */
  public String normalizeNumber(String rawText) {
    String text = rawText.replace('\u2212', '-');
    if (text.length() > MAX_TEXT_LENGTH) {
      return text;
    }
    if ((decimalComma || text.contains(",")) && AMBIGUOUS.matcher(text).matches()) {
      String separator = text.contains(",") ? "comma" : "point, in a response with decimal commas,";
      throw RsdException.ofScript(
          Excerpt.of(text)
              + " is ambiguous: its "
              + separator
              + " could be a thousands or decimal separator. Remove it with the replace formatter.");
    }
    if (ScalarCodec.isNumber(text)) {
      return text;
    } else if (WITH_POINT.matcher(text).matches()) {
      return text.replaceAll("[^\\d.+-]", "");
    } else if (WITH_COMMA.matcher(text).matches()) {
      decimalComma = true;
      return text.replaceAll("[^\\d,+-]", "").replace(',', '.');
    }
    return text;
  }
}
