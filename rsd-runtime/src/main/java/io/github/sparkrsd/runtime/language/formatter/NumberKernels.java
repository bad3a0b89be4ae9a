package io.github.sparkrsd.runtime.language.formatter;

import io.github.sparkrsd.runtime.data.convert.ScalarCodec;
import java.math.BigDecimal;
import java.util.function.BinaryOperator;

/** Byte kernels for short decimal numbers. */
final class NumberKernels {
  private NumberKernels() {}

  static ByteKernel createArithmetic(BinaryOperator<BigDecimal> operator, BigDecimal operand) {
    return (data, start, end, output) -> {
      BigDecimal number = ScalarCodec.tryParseShortNumber(data, start, end);
      if (number != null) {
        output.appendText(ScalarCodec.formatNumber(operator.apply(number, operand)));
      }
      return number != null;
    };
  }

  /** For a predicate whose parameters are {@code n, yes?, no?}. */
  static ByteKernel createComparison(FormatterCall call, int expectedSign) {
    BigDecimal operand = call.getNumber(0);
    byte[] yes = TextKernels.encodeText(call.getText(1, "true"));
    byte[] no = TextKernels.encodeText(call.getText(2, "false"));
    return (data, start, end, output) -> {
      BigDecimal number = ScalarCodec.tryParseShortNumber(data, start, end);
      if (number != null) {
        output.appendBytes(number.compareTo(operand) == expectedSign ? yes : no);
      }
      return number != null;
    };
  }
}
