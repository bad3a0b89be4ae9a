package io.github.sparkrsd.runtime.format.scan;

import static io.github.sparkrsd.runtime.format.scan.FastJsonScanner.FALLBACK;

import com.fasterxml.jackson.core.io.CharTypes;

/**
 * The fast paths to the compact text of a JSON container: no white space, and only the escapes that
 * Jackson would write. Like {@link FastJsonScanner}, it reports no errors. Not thread-safe.
 */
public final class JsonCompactor {
  private static final int[] ESCAPES = CharTypes.get7BitOutputEscapes();

  private final Utf8Buffer output = new Utf8Buffer();
  private final Utf8Buffer unescaped = new Utf8Buffer();

  /** The byte after the container at {@code from}, if it has no white space and no escapes. */
  public static int skipCompactContainer(byte[] json, int from, int limit, int depth) {
    boolean isObject = json[from] == '{';
    int closer = isObject ? '}' : ']';
    int at = from + 1;
    if (at >= limit || depth >= FastJsonScanner.MAX_DEPTH) {
      return FALLBACK;
    } else if (json[at] == closer) {
      return at + 1;
    }
    while (true) {
      if (isObject) {
        at = json[at] == '"' ? FastJsonScanner.findTextEnd(json, at + 1, limit) : FALLBACK;
        if (at == FALLBACK || at + 2 >= limit || json[at + 1] != ':') {
          return FALLBACK;
        }
        at += 2;
      }
      at = skipCompactValue(json, at, limit, depth);
      if (at == FALLBACK || at + 1 >= limit) {
        return FALLBACK;
      } else if (json[at] != ',') {
        return json[at] == closer ? at + 1 : FALLBACK;
      }
      at++;
    }
  }

  private static int skipCompactValue(byte[] json, int from, int limit, int depth) {
    if (json[from] == '"') {
      int quote = FastJsonScanner.findTextEnd(json, from + 1, limit);
      return quote == FALLBACK ? FALLBACK : quote + 1;
    }
    return json[from] == '{' || json[from] == '['
        ? skipCompactContainer(json, from, limit, depth + 1)
        : FastJsonScanner.skipLiteral(json, from, limit);
  }

  /** The text that {@link #compactContainer} last wrote. */
  public Utf8Buffer getOutput() {
    return output;
  }

  /** Writes the compact text of the container at {@code from}, and returns the byte after it. */
  public int compactContainer(byte[] json, int from, int limit, int depth) {
    int end = FastJsonScanner.skipValue(json, from, limit, depth);
    if (end == FALLBACK) {
      return FALLBACK;
    }
    // The output is never longer than the input.
    byte[] out = output.reserveBytes(0, end - from);
    int length = 0;
    int at = from;
    while (at < end) {
      byte next = json[at++];
      if (next > ' ') {
        out[length++] = next;
      }
      if (next != '"') {
        continue;
      }
      int quote = FastJsonScanner.findTextEnd(json, at, limit);
      if (quote != FALLBACK) {
        System.arraycopy(json, at, out, length, quote - at);
        length += quote - at;
      } else {
        quote = FastJsonScanner.unescapeText(json, at, limit, unescaped);
        length = quote == FALLBACK ? FALLBACK : writeEscaped(out, length);
        if (length == FALLBACK) {
          return FALLBACK;
        }
      }
      out[length++] = '"';
      at = quote + 1;
    }
    output.setLength(length);
    return end;
  }

  /** Returns the new length, or FALLBACK for a control code that has no short escape. */
  private int writeEscaped(byte[] out, int oldLength) {
    byte[] text = unescaped.getBytes();
    int length = oldLength;
    for (int i = 0; i < unescaped.getLength(); i++) {
      int escape = text[i] < 0 ? 0 : ESCAPES[text[i]];
      if (escape < 0) {
        return FALLBACK;
      } else if (escape > 0) {
        out[length++] = '\\';
      }
      out[length++] = escape > 0 ? (byte) escape : text[i];
    }
    return length;
  }
}
