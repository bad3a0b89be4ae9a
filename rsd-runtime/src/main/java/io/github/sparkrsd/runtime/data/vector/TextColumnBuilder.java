package io.github.sparkrsd.runtime.data.vector;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Builds a {@link TextColumn}. Rows that are never written are missing. */
public final class TextColumnBuilder {
  private static final byte[] NO_BYTES = {};
  private static final int[] NO_INTS = {};
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

  private final int expectedRows;
  private final int expectedBytes;
  private @Nullable Object borrowedBuffer;
  private byte[] data;
  private int[] starts = NO_INTS;
  private int[] lengths = NO_INTS;
  private int byteCount;

  public TextColumnBuilder() {
    this(null, 8, 64);
  }

  /**
   * Creates a presized builder.
   *
   * @param document an immutable buffer; while all values come from them, none is copied
   */
  public TextColumnBuilder(byte @Nullable [] document, int expectedRows, int expectedBytes) {
    this.borrowedBuffer = document;
    this.data = document == null ? NO_BYTES : document;
    this.expectedRows = expectedRows;
    this.expectedBytes = expectedBytes;
  }

  public void setValue(int row, byte[] source, int start, int length) {
    setSlice(row, source == borrowedBuffer ? start : appendBytes(source, start, length), length);
    byteCount += length;
  }

  public void setValue(int row, String value) {
    byte[] bytes = value.getBytes(StandardCharsets.UTF_8);
    setValue(row, bytes, 0, bytes.length);
  }

  /** Copies the value of a uniform column, even if it is missing or null. */
  public void setValue(int row, TextColumn uniform) {
    if (uniform.getLength(0) < 0) {
      setSlice(row, 0, uniform.getLength(0));
    } else {
      setValue(row, uniform.getData(), uniform.getStart(0), uniform.getLength(0));
    }
  }

  /** Copies one value. A missing value leaves {@code row} unchanged. */
  public void copyValue(int row, TextColumn from, int fromRow) {
    int length = from.getLength(fromRow);
    if (length >= 0) {
      setValue(row, from.getData(), from.getStart(fromRow), length);
    } else if (length == TextColumn.NULL) {
      setNull(row);
    }
  }

  public void setNull(int row) {
    setSlice(row, 0, TextColumn.NULL);
  }

  /** A copy of one value, as a uniform column. */
  public TextColumn toUniformColumn(int row) {
    int length = row < lengths.length ? lengths[row] : TextColumn.MISSING;
    return TextColumn.ofUniform(
        length <= 0 ? NO_BYTES : Arrays.copyOfRange(data, starts[row], starts[row] + length),
        length);
  }

  /** The bytes of text written so far. */
  public int getByteCount() {
    return byteCount;
  }

  /** Whether the builder has text, and all of it references the document buffer. */
  public boolean isZeroCopy() {
    return borrowedBuffer != null && byteCount > 0;
  }

  /** Transfers ownership of the arrays; the builder must not be used again. */
  public TextColumn build(int rowCount) {
    return build(rowCount, data.length, 1);
  }

  /**
   * As {@link #build(int)}, for one of {@code sharingColumnCount} columns that share {@code
   * sharedBytes} bytes.
   */
  public TextColumn build(int rowCount, int sharedBytes, int sharingColumnCount) {
    if (borrowedBuffer != null && byteCount == 0) {
      copyBorrowedData();
    }
    if (rowCount > lengths.length) {
      resizeArrays(rowCount);
    }
    return isZeroCopy()
        ? new TextColumn(data, starts, lengths, false, sharedBytes, sharingColumnCount)
        : new TextColumn(data, starts, lengths);
  }

  private int appendBytes(byte[] source, int start, int length) {
    if (borrowedBuffer != null) {
      copyBorrowedData();
    }
    if (length > data.length - byteCount) {
      int doubled = (int) Math.min(2L * data.length, Integer.MAX_VALUE - 8);
      data = Arrays.copyOf(data, Math.max(byteCount + length, Math.max(expectedBytes, doubled)));
    }
    if (length <= 16 && source.length - start >= 16 && data.length - byteCount >= 16) {
      // Faster than an exact copy. No slice references the bytes written past the value.
      WORD.set(data, byteCount, (long) WORD.get(source, start));
      WORD.set(data, byteCount + 8, (long) WORD.get(source, start + 8));
    } else {
      System.arraycopy(source, start, data, byteCount, length);
    }
    return byteCount;
  }

  private void copyBorrowedData() {
    byte[] document = data;
    borrowedBuffer = null;
    data = NO_BYTES;
    byteCount = 0;
    for (int row = 0; row < lengths.length; row++) {
      if (lengths[row] > 0) {
        starts[row] = appendBytes(document, starts[row], lengths[row]);
        byteCount += lengths[row];
      } else {
        starts[row] = 0;
      }
    }
  }

  private void setSlice(int row, int start, int length) {
    if (row >= lengths.length) {
      resizeArrays(Math.max(row + 1, Math.max(expectedRows, lengths.length * 2)));
    }
    starts[row] = start;
    lengths[row] = length;
  }

  private void resizeArrays(int rowCount) {
    int oldLength = lengths.length;
    starts = Arrays.copyOf(starts, rowCount);
    lengths = Arrays.copyOf(lengths, rowCount);
    Arrays.fill(lengths, oldLength, rowCount, TextColumn.MISSING);
  }
}
