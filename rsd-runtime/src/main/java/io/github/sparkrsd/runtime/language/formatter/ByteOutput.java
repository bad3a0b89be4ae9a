package io.github.sparkrsd.runtime.language.formatter;

import io.github.sparkrsd.runtime.common.error.RsdException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** A growable buffer, of bounded size, for the results of a {@link ByteKernel}. */
public final class ByteOutput {
  private final int maxSize;
  private byte[] data;
  private int size;

  public ByteOutput(int expectedSize, int maxSize) {
    this.maxSize = maxSize;
    data = new byte[Math.min(expectedSize, maxSize)];
  }

  public byte[] getData() {
    return data;
  }

  public int getSize() {
    return size;
  }

  /** Appends {@code length} undefined bytes, and returns the index of the first. */
  int reserveBytes(int length) {
    if (length > data.length - size) {
      if (length > maxSize - size) {
        throw RsdException.ofFatal("The results exceed " + maxSize + " bytes.");
      }
      data = Arrays.copyOf(data, (int) Math.min(maxSize, 2L * size + length));
    }
    size += length;
    return size - length;
  }

  public void appendBytes(byte[] source, int start, int end) {
    int offset = reserveBytes(end - start);
    System.arraycopy(source, start, data, offset, end - start);
  }

  void appendBytes(byte[] source) {
    appendBytes(source, 0, source.length);
  }

  public void appendText(String text) {
    appendBytes(text.getBytes(StandardCharsets.UTF_8));
  }
}
