package io.github.sparkrsd.runtime.format.scan;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Checks UTF-8 without copying, since values reach Spark as bytes that nothing else decodes. */
public final class Utf8 {
  static final int MALFORMED = -1;

  /** Eight bytes of an array at once, the first in the lowest bits. */
  static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  static final long HIGH_BITS = 0x8080808080808080L;

  private Utf8() {}

  /** White space as JSON and XML both define it. */
  public static boolean isSpace(int b) {
    return b == ' ' || b == '\n' || b == '\r' || b == '\t';
  }

  public static boolean isValid(byte[] bytes, int from, int limit) {
    int at = from;
    while (at <= limit - 8 && at != MALFORMED) {
      long wide = (long) WORD.get(bytes, at) & HIGH_BITS;
      at =
          wide == 0
              ? at + 8
              : skipMultibyteCharacter(bytes, at + (Long.numberOfTrailingZeros(wide) >>> 3), limit);
    }
    while (at < limit && at != MALFORMED) {
      at = bytes[at] >= 0 ? at + 1 : skipMultibyteCharacter(bytes, at, limit);
    }
    return at != MALFORMED;
  }

  /** The byte after a character that is not ASCII. */
  static int skipMultibyteCharacter(byte[] bytes, int at, int limit) {
    int lead = bytes[at] & 0xFF;
    int length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    if (lead < 0xC2 || lead > 0xF4 || length > limit - at) {
      return MALFORMED;
    }
    int second = bytes[at + 1] & 0xFF;
    int minSecondByte = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    int maxSecondByte = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    boolean valid = second >= minSecondByte && second <= maxSecondByte;
    for (int i = 2; i < length; i++) {
      valid &= (bytes[at + i] & 0xC0) == 0x80;
    }
    return valid ? at + length : MALFORMED;
  }
}
