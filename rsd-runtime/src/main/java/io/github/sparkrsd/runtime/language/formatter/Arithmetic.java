package io.github.sparkrsd.runtime.language.formatter;

import io.github.sparkrsd.runtime.common.error.Excerpt;
import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.data.convert.ScalarCodec;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Decimal arithmetic with {@code + - * / %} and parentheses. */
public final class Arithmetic {
  private static final int MAX_DEPTH = 100;
  private static final Pattern NUMBER = Pattern.compile("[\\d.]++(?:[eE][+-]?\\d++)?");

  private final String text;
  private int offset;

  private Arithmetic(String text) {
    this.text = text;
  }

  public static String evaluateExpression(String expression) {
    Arithmetic parser = new Arithmetic(expression);
    BigDecimal result = parser.parseSum(0);
    parser.skipSpace();
    if (parser.offset < expression.length()) {
      throw parser.createSyntaxError("an operator");
    }
    return ScalarCodec.formatNumber(result);
  }

  /** Divides with a precision of 34 digits plus those of the integer part. */
  static BigDecimal divideDecimals(BigDecimal dividend, BigDecimal divisor) {
    int integerDigits = Math.max(0, getMagnitude(dividend) - getMagnitude(requireNonZero(divisor)));
    return dividend.divide(
        divisor, new MathContext(MathContext.DECIMAL128.getPrecision() + integerDigits));
  }

  static BigDecimal computeRemainder(BigDecimal dividend, BigDecimal divisor) {
    return dividend.remainder(requireNonZero(divisor));
  }

  private static int getMagnitude(BigDecimal number) {
    return number.precision() - number.scale();
  }

  private static BigDecimal requireNonZero(BigDecimal divisor) {
    if (divisor.signum() == 0) {
      throw RsdException.ofScript("Division by zero.");
    }
    return divisor;
  }

  private BigDecimal parseSum(int depth) {
    BigDecimal total = parseProduct(depth);
    while (true) {
      if (acceptChar('+')) {
        total = total.add(parseProduct(depth));
      } else if (acceptChar('-')) {
        total = total.subtract(parseProduct(depth));
      } else {
        return total;
      }
    }
  }

  private BigDecimal parseProduct(int depth) {
    BigDecimal total = parseFactor(depth);
    while (true) {
      if (acceptChar('*')) {
        total = ScalarCodec.requireWithinDigitLimit(total.multiply(parseFactor(depth)));
      } else if (acceptChar('/')) {
        total = ScalarCodec.requireWithinDigitLimit(divideDecimals(total, parseFactor(depth)));
      } else if (acceptChar('%')) {
        total = computeRemainder(total, parseFactor(depth));
      } else {
        return total;
      }
    }
  }

  private BigDecimal parseFactor(int depth) {
    if (depth > MAX_DEPTH) {
      throw RsdException.ofScript(
          "The arithmetic is nested more than " + MAX_DEPTH + " levels deep.");
    } else if (acceptChar('-')) {
      return parseFactor(depth + 1).negate();
    } else if (acceptChar('+')) {
      return parseFactor(depth + 1);
    } else if (acceptChar('(')) {
      BigDecimal inner = parseSum(depth + 1);
      if (!acceptChar(')')) {
        throw createSyntaxError("')'");
      }
      return inner;
    }
    Matcher number = NUMBER.matcher(text).region(offset, text.length());
    if (!number.lookingAt()) {
      throw createSyntaxError("a number");
    }
    offset = number.end();
    return ScalarCodec.parseNumber(number.group());
  }

  private boolean acceptChar(char symbol) {
    skipSpace();
    boolean found = offset < text.length() && text.charAt(offset) == symbol;
    offset += found ? 1 : 0;
    return found;
  }

  private void skipSpace() {
    while (offset < text.length() && Character.isWhitespace(text.charAt(offset))) {
      offset++;
    }
  }

  private RsdException createSyntaxError(String expectedToken) {
    return RsdException.ofScript(
        "Expected "
            + expectedToken
            + " at character "
            + (offset + 1)
            + " of "
            + Excerpt.of(text)
            + ".");
  }
}
