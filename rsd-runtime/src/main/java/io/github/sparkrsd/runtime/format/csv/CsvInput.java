package io.github.sparkrsd.runtime.format.csv;

import io.github.sparkrsd.runtime.format.scan.Utf8;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * Passes each UTF-8 byte to the parser as a char, and retains the last chunk's bytes, so that most
 * fields need neither decoding nor a copy. Appends {@link CsvRecordHandler#END_MARK} as a last
 * line.
 */
final class CsvInput extends Reader {
  static final int NOT_IN_CHUNK = -1;

  private InputStream in;
  private final char quote;
  private byte[] chunk = {};
  private String chars = "";

  /** Where the chunk's chars were put; null if it holds anything but UTF-8. */
  private char @Nullable [] target;

  private int targetOffset;
  private boolean atLineStart = true;
  private boolean endMarkAppended;

  CsvInput(InputStream in, char quote) {
    this.in = in;
    this.quote = quote;
  }

  /** The bytes last read. They never change. */
  byte[] getChunk() {
    return chunk;
  }

  /** Where a field of the parser's lies in the chunk, if it is there unchanged and is UTF-8. */
  int findInChunk(char[] buffer, int offset, int length, boolean quoted) {
    int start = offset - targetOffset;
    // The parser removes doubled quotes in place.
    boolean same =
        buffer == target && start > 0 && (!quoted || chars.indexOf(quote, start) == start + length);
    return same ? start : NOT_IN_CHUNK;
  }

  @Override
  public int read(char[] buffer, int offset, int length) throws IOException {
    chunk = new byte[length];
    int count = in.readNBytes(chunk, 0, length);
    if (count > 0) {
      atLineStart = chunk[count - 1] == '\n';
    } else if (length > 0 && !endMarkAppended) {
      endMarkAppended = true;
      String lastLine = (atLineStart ? "" : "\n") + CsvRecordHandler.END_MARK;
      in = new ByteArrayInputStream(lastLine.getBytes(StandardCharsets.ISO_8859_1));
      return read(buffer, offset, length);
    }
    chars = new String(chunk, 0, count, StandardCharsets.ISO_8859_1);
    chars.getChars(0, count, buffer, offset);
    target = count > 0 && isUtf8(count) ? buffer : null;
    targetOffset = offset;
    return count == 0 && length > 0 ? -1 : count;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }

  /** Leaves out both ends, where a character may be split. No field found reaches either. */
  private boolean isUtf8(int count) {
    int start = 0;
    int end = count;
    while (start < end && chunk[start] < 0) {
      start++;
    }
    while (start < end && chunk[end - 1] < 0) {
      end--;
    }
    return Utf8.isValid(chunk, start, end);
  }
}
