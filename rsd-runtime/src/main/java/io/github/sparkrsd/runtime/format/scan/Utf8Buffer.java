package io.github.sparkrsd.runtime.format.scan;

import java.util.Arrays;

/** Accumulates characters as UTF-8, with no String in between. */
public final class Utf8Buffer {
  private static final byte[] EMPTY = {};

  private byte[] bytes = EMPTY;
  private int length;

  public byte[] getBytes() {
    return bytes;
  }

  public int getLength() {
    return length;
  }

  public void clearBytes() {
    length = 0;
  }

  /** Half a surrogate pair becomes a question mark, as it does in {@link String#getBytes}. */
  public void appendText(char[] chars, int start, int count) {
    ensureCapacity(3L * count);
    byte[] out = bytes;
    int used = length;
    for (int i = start, end = start + count; i < end; i++) {
      char c = chars[i];
      if (c < 0x80) {
        out[used++] = (byte) c;
      } else if (!Character.isSurrogate(c)) {
        used = encodeCodePoint(c, out, used);
      } else if (i + 1 < end && Character.isSurrogatePair(c, chars[i + 1])) {
        used = encodeCodePoint(Character.toCodePoint(c, chars[++i]), out, used);
      } else {
        out[used++] = '?';
      }
    }
    length = used;
  }

  public void appendText(byte[] utf8, int start, int count) {
    ensureCapacity(count);
    System.arraycopy(utf8, start, bytes, length, count);
    length += count;
  }

  public void appendCodePoint(int codePoint) {
    ensureCapacity(4);
    length = encodeCodePoint(codePoint, bytes, length);
  }

  /** Sets the length, for a caller that writes to the array directly. */
  public void setLength(int count) {
    length = count;
  }

  /**
   * As {@link #setLength}, and returns the array with capacity for {@code extraCapacity} more
   * bytes.
   */
  byte[] reserveBytes(int newLength, int extraCapacity) {
    setLength(newLength);
    ensureCapacity(extraCapacity);
    return bytes;
  }

  /** Writes a code point, and returns the index after it. */
  static int encodeCodePoint(int c, byte[] out, int from) {
    int at = from;
    if (c < 0x80) {
      out[at++] = (byte) c;
      return at;
    }
    if (c < 0x800) {
      out[at++] = (byte) (0xC0 | c >> 6);
    } else {
      if (c < 0x10000) {
        out[at++] = (byte) (0xE0 | c >> 12);
      } else {
        out[at++] = (byte) (0xF0 | c >> 18);
        out[at++] = (byte) (0x80 | (c >> 12 & 0x3F));
      }
      out[at++] = (byte) (0x80 | (c >> 6 & 0x3F));
    }
    out[at++] = (byte) (0x80 | (c & 0x3F));
    return at;
  }

  private void ensureCapacity(long extraCapacity) {
    if (extraCapacity > bytes.length - length) {
      long capacity = Math.max(length + extraCapacity, 2L * bytes.length);
      bytes = Arrays.copyOf(bytes, (int) Math.min(capacity, Integer.MAX_VALUE - 8));
    }
  }
}
