package io.github.sparkrsd.runtime.language.formatter;

import io.github.sparkrsd.runtime.common.error.Excerpt;
import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.data.convert.ScalarCodec;
import java.math.BigDecimal;
import java.util.List;

/** One invocation of a formatter. Argument indexes are 0-based. */
record FormatterCall(List<String> values, List<String> args, FormatterContext context) {
  /** The maximum length of a formatter's result, in characters. */
  static final int MAX_RESULT_LENGTH = 64 << 20;

  static void requireLength(long length) {
    if (length > MAX_RESULT_LENGTH) {
      throw RsdException.ofScript("The result would be longer than 64M characters.");
    }
  }

  String getInput() {
    if (values.isEmpty()) {
      throw RsdException.ofScript("The input is unset. Apply def() first to supply a default.");
    }
    return values.get(0);
  }

  BigDecimal getInputNumber() {
    return ScalarCodec.parseNumber(getInput());
  }

  boolean hasArgument(int index) {
    return index < args.size();
  }

  /** Whether the argument is present and not empty; scripts omit one by passing ''. */
  boolean hasNonEmptyArgument(int index) {
    return hasArgument(index) && !args.get(index).isEmpty();
  }

  String getText(int index) {
    return args.get(index);
  }

  String getText(int index, String fallback) {
    return hasArgument(index) ? getText(index) : fallback;
  }

  BigDecimal getNumber(int index) {
    return ScalarCodec.parseNumber(getText(index));
  }

  BigDecimal getNumber(int index, int fallback) {
    return hasArgument(index) ? getNumber(index) : BigDecimal.valueOf(fallback);
  }

  int getInteger(int index) {
    try {
      return getNumber(index).intValueExact();
    } catch (ArithmeticException e) {
      throw RsdException.ofScript(Excerpt.of(getText(index)) + " is not a 32-bit integer.");
    }
  }

  int getInteger(int index, int fallback) {
    return hasNonEmptyArgument(index) ? getInteger(index) : fallback;
  }

  /** Returns the argument as an offset into the input, clamped to the input's bounds. */
  int getPosition(int index, int fallback) {
    return Math.max(0, Math.min(getInteger(index, fallback), getInput().length()));
  }

  boolean getBoolean(int index, boolean fallback) {
    return hasNonEmptyArgument(index) ? ScalarCodec.parseBoolean(getText(index)) : fallback;
  }
}
