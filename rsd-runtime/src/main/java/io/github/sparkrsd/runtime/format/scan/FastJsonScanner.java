package io.github.sparkrsd.runtime.format.scan;

import static io.github.sparkrsd.runtime.format.scan.Utf8.HIGH_BITS;
import static io.github.sparkrsd.runtime.format.scan.Utf8.WORD;

import com.fasterxml.jackson.core.io.CharTypes;
import java.util.Arrays;

/**
 * Finds where common JSON values end, eight bytes at a time. It reports no errors: whatever is
 * unusual, malformed or near the end of the bytes returns {@link #FALLBACK} and is left to Jackson.
 */
public final class FastJsonScanner {
  public static final int FALLBACK = -1;
  public static final int MAX_DEPTH = 32;

  private static final long ONES = 0x0101010101010101L;
  private static final long TRUE = 0x65757274L;
  private static final long NULL = 0x6C6C756EL;
  private static final long FALSE = 0x65736C6166L;
  private static final int UNICODE_ESCAPE = 6;
  private static final byte[] SHORT_ESCAPES = createEscapeTable();

  private FastJsonScanner() {}

  /** The first byte that is not white space, or {@code limit}. */
  public static int skipWhitespace(byte[] json, int from, int limit) {
    int at = from;
    while (at < limit && json[at] <= ' ' && Utf8.isSpace(json[at])) {
      at++;
    }
    return at;
  }

  /** The end of a string's text, if it is valid UTF-8 without escapes. */
  public static int findTextEnd(byte[] json, int from, int limit) {
    int at = from;
    while (at <= limit - 8) {
      long word = (long) WORD.get(json, at);
      long stops = (findStopBytes(word) | word) & HIGH_BITS;
      if (stops == 0) {
        at += 8;
        continue;
      }
      at += Long.numberOfTrailingZeros(stops) >>> 3;
      if (json[at] >= 0) {
        return json[at] == '"' ? at : FALLBACK;
      }
      at = Utf8.skipMultibyteCharacter(json, at, limit);
      if (at == Utf8.MALFORMED) {
        break;
      }
    }
    return FALLBACK;
  }

  /** The end of a string's text, which is put into {@code text} with its escapes resolved. */
  public static int unescapeText(byte[] json, int from, int limit, Utf8Buffer text) {
    byte[] out = text.getBytes();
    int used = 0;
    int at = from;
    // A word, or seven bytes of it and a surrogate pair, must lie within the limit.
    while (at <= limit - 8 - 2 * UNICODE_ESCAPE) {
      if (out.length - used < 16) {
        out = text.reserveBytes(used, 16);
      }
      long word = (long) WORD.get(json, at);
      long stops = (findStopBytes(word) | word) & HIGH_BITS;
      int plain = Long.numberOfTrailingZeros(stops) >>> 3;
      WORD.set(out, used, word);
      used += plain;
      at += plain;
      if (stops == 0) {
        continue;
      }
      if (json[at] == '\\') {
        byte meaning = SHORT_ESCAPES[json[at + 1] & 0xFF];
        if (meaning != FALLBACK) {
          out[used++] = meaning;
          at += 2;
          continue;
        }
        int c = decodeCodePoint(json, at);
        if (c < 0) {
          break;
        }
        used = Utf8Buffer.encodeCodePoint(c, out, used);
        at += Character.charCount(c) * UNICODE_ESCAPE;
      } else if (json[at] >= 0) {
        text.setLength(used);
        return json[at] == '"' ? at : FALLBACK;
      } else {
        int end = Utf8.skipMultibyteCharacter(json, at, limit);
        if (end == Utf8.MALFORMED) {
          break;
        }
        WORD.set(out, used, (long) WORD.get(json, at));
        used += end - at;
        at = end;
      }
    }
    return FALLBACK;
  }

  /** The byte after any value, such as one that is not selected. */
  public static int skipValue(byte[] json, int from, int limit, int depth) {
    if (from >= limit) {
      return FALLBACK;
    }
    byte first = json[from];
    if (first == '"') {
      return skipString(json, from + 1, limit);
    }
    if (first == '{' || first == '[') {
      return depth < MAX_DEPTH ? skipContainer(json, from, limit, depth + 1) : FALLBACK;
    }
    return skipLiteral(json, from, limit);
  }

  /** The byte after a number, {@code true}, {@code false} or {@code null}. */
  public static int skipLiteral(byte[] json, int from, int limit) {
    if (from > limit - 8) {
      return FALLBACK;
    }
    if (json[from] <= '9') {
      return skipNumber(json, from, limit);
    }
    long word = (long) WORD.get(json, from);
    if ((word & 0xFFFFFFFFL) == TRUE || (word & 0xFFFFFFFFL) == NULL) {
      return from + 4;
    }
    return (word & 0xFFFFFFFFFFL) == FALSE ? from + 5 : FALLBACK;
  }

  /** The start of the value, if a colon comes next. */
  static int skipColon(byte[] json, int from, int limit) {
    int colon = skipWhitespace(json, from, limit);
    return colon < limit && json[colon] == ':' ? skipWhitespace(json, colon + 1, limit) : FALLBACK;
  }

  private static int skipContainer(byte[] json, int from, int limit, int depth) {
    boolean object = json[from] == '{';
    byte closer = (byte) (object ? '}' : ']');
    int at = skipWhitespace(json, from + 1, limit);
    if (at < limit && json[at] == closer) {
      return at + 1;
    }
    while (at < limit) {
      if (object) {
        at = json[at] == '"' ? skipString(json, at + 1, limit) : FALLBACK;
        at = at == FALLBACK ? FALLBACK : skipColon(json, at, limit);
      }
      at = at == FALLBACK ? FALLBACK : skipValue(json, at, limit, depth);
      at = at == FALLBACK ? limit : skipWhitespace(json, at, limit);
      if (at == limit || json[at] != ',') {
        break;
      }
      at = skipWhitespace(json, at + 1, limit);
      if (at < limit && json[at] == closer) {
        return FALLBACK;
      }
    }
    return at < limit && json[at] == closer ? at + 1 : FALLBACK;
  }

  private static int skipString(byte[] json, int from, int limit) {
    int at = from;
    while (at <= limit - 8) {
      long word = (long) WORD.get(json, at);
      long stops = findStopBytes(word) & ~word & HIGH_BITS;
      if (stops == 0) {
        at += 8;
        continue;
      }
      at += Long.numberOfTrailingZeros(stops) >>> 3;
      if (json[at] == '"') {
        return at + 1;
      }
      at = json[at] == '\\' && at <= limit - UNICODE_ESCAPE ? skipEscape(json, at) : FALLBACK;
      if (at == FALLBACK) {
        break;
      }
    }
    return FALLBACK;
  }

  /** Among ASCII bytes, the lowest high bit set is that of a quote, backslash or control code. */
  private static long findStopBytes(long word) {
    // Swapping a quote with a space puts it next to the control codes.
    return ((word ^ ONES * ('"' ^ ' ')) - ONES * (' ' + 1)) | ((word ^ ONES * '\\') - ONES);
  }

  private static int skipEscape(byte[] json, int at) {
    return decodeEscape(json, at) < 0 ? FALLBACK : at + (json[at + 1] == 'u' ? UNICODE_ESCAPE : 2);
  }

  /** What an escape, or a surrogate pair of them, stands for; negative if it is malformed. */
  private static int decodeCodePoint(byte[] json, int at) {
    int c = decodeEscape(json, at);
    if (c < 0 || !Character.isSurrogate((char) c)) {
      return c;
    }
    int low =
        json[at + UNICODE_ESCAPE] == '\\' ? decodeEscape(json, at + UNICODE_ESCAPE) : FALLBACK;
    return low >= 0 && Character.isSurrogatePair((char) c, (char) low)
        ? Character.toCodePoint((char) c, (char) low)
        : FALLBACK;
  }

  /** The char that an escape stands for; negative if it is malformed. */
  private static int decodeEscape(byte[] json, int at) {
    if (json[at + 1] != 'u') {
      return SHORT_ESCAPES[json[at + 1] & 0xFF];
    }
    return CharTypes.charToHex(json[at + 2]) << 12
        | CharTypes.charToHex(json[at + 3]) << 8
        | CharTypes.charToHex(json[at + 4]) << 4
        | CharTypes.charToHex(json[at + 5]);
  }

  private static byte[] createEscapeTable() {
    byte[] meanings = new byte[256];
    Arrays.fill(meanings, (byte) FALLBACK);
    String letters = "\"\\/bfnrt";
    for (int i = 0; i < letters.length(); i++) {
      meanings[letters.charAt(i)] = (byte) "\"\\/\b\f\n\r\t".charAt(i);
    }
    return meanings;
  }

  private static int skipNumber(byte[] json, int from, int limit) {
    int start = json[from] == '-' ? from + 1 : from;
    int at = skipDigits(json, start, limit);
    if (at == FALLBACK || (json[start] == '0' && at > start + 1)) {
      return FALLBACK;
    }
    if (json[at] == '.') {
      at = skipDigits(json, at + 1, limit);
    }
    return at == FALLBACK || (json[at] | 0x20) == 'e' ? FALLBACK : at;
  }

  /** The byte after one or more digits, which is below {@code limit}. */
  private static int skipDigits(byte[] json, int from, int limit) {
    for (int at = from; at <= limit - 8; at += 8) {
      long offsets = (long) WORD.get(json, at) ^ ONES * '0';
      long others = ((offsets + ONES * (0x80 - 10)) | offsets) & HIGH_BITS;
      if (others != 0) {
        int end = at + (Long.numberOfTrailingZeros(others) >>> 3);
        return end > from ? end : FALLBACK;
      }
    }
    return FALLBACK;
  }
}
