package io.github.sparkrsd.runtime.data.convert;

import io.github.sparkrsd.runtime.common.error.Excerpt;
import io.github.sparkrsd.runtime.common.error.RsdException;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses and formats the numbers and booleans in scripts and responses. */
public final class ScalarCodec {
  /** The maximum digit count on either side of the decimal point. */
  public static final int MAX_DIGITS = 1000;

  static final int EXACT_DOUBLE_DIGITS = 15;
  private static final int DOUBLE_DIGITS = 17;

  private static final Pattern PLAIN =
      Pattern.compile("[+-]?(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][+-]?(\\d++))?");

  private ScalarCodec() {}

  /** Whether the text is digits with an optional sign, decimal point and exponent, of any size. */
  public static boolean isNumber(String text) {
    return PLAIN.matcher(text.strip()).matches();
  }

  /**
   * The number, or null if {@code text} is not a number or has more than {@link #MAX_DIGITS}
   * digits.
   */
  public static @Nullable BigDecimal tryParseNumber(String text) {
    String digits = text.strip();
    if (digits.length() > 2 * MAX_DIGITS + 2) {
      return null;
    }
    Matcher plain = PLAIN.matcher(digits);
    if (!plain.matches() || plain.end(1) - plain.start(1) > 8) {
      return null;
    }
    BigDecimal number = new BigDecimal(digits);
    return isWithinDigitLimit(number) ? number : null;
  }

  /**
   * As {@link #tryParseNumber} for UTF-8, but null unless it is a short number with no exponent.
   */
  public static @Nullable BigDecimal tryParseShortNumber(byte[] data, int start, int end) {
    return start == end ? null : FastValueParser.parseDecimal(data, start, end);
  }

  /** As {@link #tryParseNumber}, but fails with the cause. */
  public static BigDecimal parseNumber(String text) {
    BigDecimal number = tryParseNumber(text);
    if (number == null) {
      String cause = isNumber(text) ? " has more than 1,000 digits." : " is not a number.";
      throw RsdException.ofScript(Excerpt.of(text) + cause);
    }
    return number;
  }

  /**
   * Whether a number is more precise than a double. Up to 17 digits are how doubles are printed,
   * unless nearly all are before the point, as in an id or an amount.
   */
  public static boolean exceedsDouble(BigDecimal number, boolean hasExponent) {
    int integerDigits = hasExponent ? 0 : number.precision() - number.scale();
    return exceedsDouble(number.stripTrailingZeros().precision(), integerDigits);
  }

  static boolean exceedsDouble(int digits, int integerDigits) {
    return digits > DOUBLE_DIGITS
        || (digits > EXACT_DOUBLE_DIGITS && integerDigits > EXACT_DOUBLE_DIGITS - 2);
  }

  /** Formats without an exponent or trailing zeros, so that page 1 plus 1 is 2 and never 2.0. */
  public static String formatNumber(BigDecimal number) {
    BigDecimal shortest = number.scale() > 0 ? number.stripTrailingZeros() : number;
    return requireWithinDigitLimit(shortest).toPlainString();
  }

  /** Fails if {@code result} exceeds the digit limit. */
  public static BigDecimal requireWithinDigitLimit(BigDecimal result) {
    if (!isWithinDigitLimit(result)) {
      throw RsdException.ofScript("The result has more than 1,000 digits.");
    }
    return result;
  }

  /** The boolean, or null if {@code text} is not a boolean. */
  public static @Nullable Boolean tryParseBoolean(String text) {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "true", "t", "yes", "y", "on", "1" -> true;
      case "false", "f", "no", "n", "off", "0" -> false;
      default -> null;
    };
  }

  public static boolean parseBoolean(String text) {
    Boolean value = tryParseBoolean(text);
    if (value == null) {
      throw RsdException.ofScript(Excerpt.of(text) + " is not true, false, yes, no, 1 or 0.");
    }
    return value;
  }

  private static boolean isWithinDigitLimit(BigDecimal number) {
    return number.scale() <= MAX_DIGITS && number.precision() - number.scale() <= MAX_DIGITS;
  }
}
