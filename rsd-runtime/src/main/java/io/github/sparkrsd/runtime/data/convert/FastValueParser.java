package io.github.sparkrsd.runtime.data.convert;

import com.fasterxml.jackson.core.io.NumberInput;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * Parses the common formats of numbers and booleans directly from UTF-8. Anything else, valid or
 * not, is left to {@link ValueParser}. A slice is never empty.
 */
final class FastValueParser {
  /** The sentinel returned for text that requires the slow path. */
  static final long NEEDS_SLOW_PATH = Long.MIN_VALUE;

  private static final int SAFE_LONG_DIGITS = 18;
  private static final int MAX_DOUBLE_LENGTH = 32;
  private static final long MAX_EXACT_MANTISSA = 1L << 53;
  private static final double[] POWERS_OF_TEN = {
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
    1e17, 1e18
  };

  private FastValueParser() {}

  static long parseLong(byte[] data, int start, int end) {
    boolean negative = data[start] == '-';
    int first = negative ? start + 1 : start;
    if (first == end || end - first > SAFE_LONG_DIGITS + 1) {
      return NEEDS_SLOW_PATH;
    }
    long value = 0;
    for (int i = first; i < end; i++) {
      int digit = data[i] - '0';
      if (digit < 0 || digit > 9) {
        return NEEDS_SLOW_PATH;
      }
      value = value * 10 + digit;
    }
    // 19 digits can overflow a long, but the result is then always negative.
    return value < 0 ? NEEDS_SLOW_PATH : negative ? -value : value;
  }

  static long parseLong(byte[] data, int start, int end, int bitWidth) {
    long value = parseLong(data, start, end);
    long sign = value >> (bitWidth - 1);
    return sign == 0 || sign == -1 ? value : NEEDS_SLOW_PATH;
  }

  /** The bits of a double that narrows to the nearest float. */
  static long parseFloatBits(byte[] data, int start, int end) {
    long bits = parseDoubleBits(data, start, end);
    double magnitude = Math.abs(Double.longBitsToDouble(bits));
    // Rounding twice is wrong only for a double that lies halfway between two floats.
    boolean isHalfway = (bits & 0x1FFFFFFFL) == 0x10000000L;
    boolean isNormal = magnitude >= Float.MIN_NORMAL && magnitude <= Float.MAX_VALUE;
    return magnitude == 0 || (isNormal && !isHalfway) ? bits : NEEDS_SLOW_PATH;
  }

  /** The bits of the nearest double. */
  static long parseDoubleBits(byte[] data, int start, int end) {
    boolean negative = data[start] == '-';
    int first = negative ? start + 1 : start;
    long digits = 0;
    int pointIndex = -1;
    int i = first;
    for (; i < end; i++) {
      int digit = data[i] - '0';
      if (digit >= 0 && digit <= 9) {
        digits = digits * 10 + digit;
      } else if (data[i] == '.' && pointIndex < 0) {
        pointIndex = i;
      } else {
        break;
      }
    }
    int count = i - first - (pointIndex < 0 ? 0 : 1);
    if (count == 0 || end - start > MAX_DOUBLE_LENGTH || (i < end && !isExponent(data, i, end))) {
      return NEEDS_SLOW_PATH;
    }
    if (i < end || count > SAFE_LONG_DIGITS || digits > MAX_EXACT_MANTISSA) {
      return parseInexactDoubleBits(data, start, end);
    }
    // Both operands are exact, so the one rounding of the division gives the nearest double.
    double value = (double) digits / POWERS_OF_TEN[pointIndex < 0 ? 0 : end - pointIndex - 1];
    return Double.doubleToRawLongBits(negative ? -value : value);
  }

  /** False only if {@link ScalarCodec#exceedsDouble} is false for the number in the slice. */
  static boolean mayExceedDouble(byte[] data, int start, int end) {
    if (end - start <= ScalarCodec.EXACT_DOUBLE_DIGITS) {
      return false;
    }
    int digits = 0;
    int integerDigits = -1;
    for (int i = start; i < end; i++) {
      if (data[i] == '.') {
        integerDigits = digits;
      } else if (data[i] > '0' || (data[i] == '0' && digits > 0)) {
        digits++;
      }
    }
    return ScalarCodec.exceedsDouble(digits, integerDigits < 0 ? digits : integerDigits);
  }

  private static boolean isExponent(byte[] data, int index, int end) {
    int first = index + 1 < end && data[index + 1] == '+' ? index + 2 : index + 1;
    return (data[index] | 0x20) == 'e'
        && first < end
        && (first == index + 1 || data[first] != '-')
        && Math.abs((double) parseLong(data, first, end)) < 250;
  }

  private static long parseInexactDoubleBits(byte[] data, int start, int end) {
    char[] chars = new char[end - start];
    for (int i = 0; i < chars.length; i++) {
      chars[i] = (char) data[start + i];
    }
    return Double.doubleToRawLongBits(NumberInput.parseDouble(chars, true));
  }

  static @Nullable BigDecimal parseDecimal(byte[] data, int start, int end) {
    boolean negative = data[start] == '-';
    int first = negative ? start + 1 : start;
    if (end - first > SAFE_LONG_DIGITS) {
      return null;
    }
    long digits = 0;
    int pointIndex = -1;
    for (int i = first; i < end; i++) {
      int digit = data[i] - '0';
      if (digit >= 0 && digit <= 9) {
        digits = digits * 10 + digit;
      } else if (data[i] == '.' && pointIndex < 0 && i > first) {
        pointIndex = i;
      } else {
        return null;
      }
    }
    int scale = pointIndex < 0 ? 0 : end - pointIndex - 1;
    return first == end ? null : BigDecimal.valueOf(negative ? -digits : digits, scale);
  }

  static long parseBoolean(byte[] data, int start, int end) {
    int length = end - start;
    if (length == 1) {
      return data[start] == '1' ? 1 : data[start] == '0' ? 0 : NEEDS_SLOW_PATH;
    } else if (length == 4) {
      return matchesIgnoreCase("true", data, start) ? 1 : NEEDS_SLOW_PATH;
    }
    return length == 5 && matchesIgnoreCase("false", data, start) ? 0 : NEEDS_SLOW_PATH;
  }

  private static boolean matchesIgnoreCase(String lowerCase, byte[] data, int start) {
    for (int i = 0; i < lowerCase.length(); i++) {
      if ((data[start + i] | 0x20) != lowerCase.charAt(i)) {
        return false;
      }
    }
    return true;
  }
}
