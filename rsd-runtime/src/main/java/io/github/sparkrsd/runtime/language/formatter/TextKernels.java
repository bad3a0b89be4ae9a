package io.github.sparkrsd.runtime.language.formatter;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Byte kernels for text. Those that count characters or change case accept only ASCII. */
final class TextKernels {
  /** Tests a value against the UTF-8 bytes of an argument. */
  interface BytePredicate {
    boolean testValue(byte[] data, int start, int end, byte[] argument);
  }

  private TextKernels() {}

  static byte[] encodeText(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }

  /** For a predicate whose parameters are {@code text, yes?, no?}. */
  static Formatter.KernelFactory createPredicate(BytePredicate predicate) {
    return call -> {
      byte[] argument = encodeText(call.getText(0));
      byte[] yes = encodeText(call.getText(1, "true"));
      byte[] no = encodeText(call.getText(2, "false"));
      return (data, start, end, output) -> {
        output.appendBytes(predicate.testValue(data, start, end, argument) ? yes : no);
        return true;
      };
    };
  }

  static boolean equalsBytes(byte[] data, int start, int end, byte[] text) {
    return Arrays.equals(data, start, end, text, 0, text.length);
  }

  static boolean startsWithBytes(byte[] data, int start, int end, byte[] text) {
    return equalsBytes(data, start, Math.min(end, start + text.length), text);
  }

  static boolean endsWithBytes(byte[] data, int start, int end, byte[] text) {
    return equalsBytes(data, Math.max(start, end - text.length), end, text);
  }

  static boolean containsBytes(byte[] data, int start, int end, byte[] text) {
    return text.length == 0 || findBytes(data, start, end, text) < end;
  }

  /** Returns the index of {@code text}, which is not empty, or {@code end}. */
  private static int findBytes(byte[] data, int start, int end, byte[] text) {
    byte first = text[0];
    for (int i = start; i <= end - text.length; i++) {
      if (data[i] == first && (text.length == 1 || equalsBytes(data, i, i + text.length, text))) {
        return i;
      }
    }
    return end;
  }

  private static boolean isAscii(byte[] data, int start, int end) {
    int bits = 0;
    for (int i = start; i < end; i++) {
      bits |= data[i];
    }
    return bits >= 0;
  }

  static @Nullable ByteKernel createDefault(FormatterCall call) {
    return call.hasArgument(1) ? null : createConcatenation("");
  }

  static ByteKernel createConcatenation(String suffix) {
    byte[] suffixBytes = encodeText(suffix);
    return (data, start, end, output) -> {
      output.appendBytes(data, start, end);
      output.appendBytes(suffixBytes);
      return true;
    };
  }

  /** Inverts the case of the letters from {@code first} to {@code last}. */
  static ByteKernel createCaseConversion(char first, char last) {
    return (data, start, end, output) -> {
      if (!isAscii(data, start, end)) {
        return false;
      }
      int offset = output.reserveBytes(end - start) - start;
      byte[] target = output.getData();
      for (int i = start; i < end; i++) {
        target[offset + i] =
            (byte) (data[i] >= first && data[i] <= last ? data[i] ^ 0x20 : data[i]);
      }
      return true;
    };
  }

  static ByteKernel createTrim(boolean trimsStart, boolean trimsEnd) {
    return (data, start, end, output) -> {
      int from = start;
      int to = end;
      while (trimsStart && from < to && data[from] >= 0 && Character.isWhitespace(data[from])) {
        from++;
      }
      while (trimsEnd && from < to && data[to - 1] >= 0 && Character.isWhitespace(data[to - 1])) {
        to--;
      }
      if (from < to && (data[from] < 0 || data[to - 1] < 0)) {
        return false;
      }
      output.appendBytes(data, from, to);
      return true;
    };
  }

  static ByteKernel createSubstring(int position, int length) {
    return (data, start, end, output) -> {
      int from = start + Math.max(0, Math.min(position, end - start));
      int to = from + Math.max(0, Math.min(length, end - from));
      if (!isAscii(data, start, to)) {
        return false;
      }
      output.appendBytes(data, from, to);
      return true;
    };
  }

  static @Nullable ByteKernel createSplit(FormatterCall call) {
    byte[] delimiter = encodeText(call.getText(0));
    int tokenNumber = call.getInteger(1);
    if (delimiter.length == 0 || tokenNumber < 1) {
      return null;
    }
    return (data, start, end, output) -> {
      int tokenStart = start;
      for (int i = 1; i < tokenNumber && tokenStart < end; i++) {
        tokenStart = Math.min(end, findBytes(data, tokenStart, end, delimiter) + delimiter.length);
      }
      output.appendBytes(data, tokenStart, findBytes(data, tokenStart, end, delimiter));
      return true;
    };
  }

  static @Nullable ByteKernel createReplace(FormatterCall call) {
    byte[] target = encodeText(call.getText(0));
    byte[] replacement = encodeText(call.getText(1));
    if (target.length == 0 || call.hasArgument(2)) {
      return null;
    }
    return (data, start, end, output) -> {
      int from = start;
      for (int match = findBytes(data, from, end, target);
          match < end;
          match = findBytes(data, from, end, target)) {
        output.appendBytes(data, from, match);
        output.appendBytes(replacement);
        from = match + target.length;
      }
      output.appendBytes(data, from, end);
      return true;
    };
  }
}
