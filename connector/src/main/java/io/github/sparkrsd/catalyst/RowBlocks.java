package io.github.sparkrsd.catalyst;

import io.github.sparkrsd.runtime.common.error.RsdException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.zip.CRC32C;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;

/**
 * Packs the rows of a partition into blocks of length-prefixed {@link UnsafeRow}s. A partition that
 * is computed again, as after the loss of an executor, fails unless it has its original checksum.
 */
final class RowBlocks implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int BLOCK_BYTES = 256 << 10;

  /** Keeps rows aligned to words. */
  private static final int PREFIX_BYTES = Long.BYTES;

  private final StructType schema;
  private final String tableName;

  /** Null during the first job. Spark serializes this object again for each later stage. */
  private volatile long @Nullable [] expectedChecksums;

  RowBlocks(StructType schema, String tableName) {
    this.schema = schema;
    this.tableName = tableName;
  }

  void setExpectedChecksums(List<Long> checksums) {
    expectedChecksums = checksums.stream().mapToLong(Long::longValue).toArray();
  }

  static long computeChecksum(Iterator<byte[]> blocks) {
    CRC32C checksum = new CRC32C();
    blocks.forEachRemaining(checksum::update);
    return checksum.getValue();
  }

  Iterator<byte[]> encodeRows(int partitionIndex, Iterator<InternalRow> rows) {
    UnsafeProjection projection = UnsafeProjection.create(schema);
    CRC32C checksum = new CRC32C();
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        if (rows.hasNext()) {
          return true;
        }
        verifyChecksum(partitionIndex, checksum.getValue());
        return false;
      }

      @Override
      public byte[] next() {
        byte[] block = encodeBlock(rows, projection);
        checksum.update(block);
        return block;
      }
    };
  }

  private static byte[] encodeBlock(Iterator<InternalRow> rows, UnsafeProjection projection) {
    byte[] block = new byte[BLOCK_BYTES];
    int size = 0;
    while (size < BLOCK_BYTES && rows.hasNext()) {
      InternalRow next = rows.next();
      UnsafeRow row = next instanceof UnsafeRow unsafe ? unsafe : projection.apply(next);
      int end = size + PREFIX_BYTES + row.getSizeInBytes();
      if (end > block.length) {
        block = Arrays.copyOf(block, end);
      }
      long offset = (long) Platform.BYTE_ARRAY_OFFSET + size;
      Platform.putInt(block, offset, row.getSizeInBytes());
      row.writeToMemory(block, offset + PREFIX_BYTES);
      size = end;
    }
    return size == block.length ? block : Arrays.copyOf(block, size);
  }

  private void verifyChecksum(int partitionIndex, long checksum) {
    long[] expected = expectedChecksums;
    if (expected != null && expected[partitionIndex] != checksum) {
      throw RsdException.ofFatal(
          ("The stored rows of partition %d of %s were lost, and a second read returned different"
                  + " rows. Run the query again.")
              .formatted(partitionIndex, tableName));
    }
  }

  Iterator<InternalRow> decodeRows(byte[] block) {
    UnsafeRow row = new UnsafeRow(schema.size());
    return new Iterator<>() {
      private int position;

      @Override
      public boolean hasNext() {
        return position < block.length;
      }

      @Override
      public InternalRow next() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        long offset = (long) Platform.BYTE_ARRAY_OFFSET + position;
        int size = Platform.getInt(block, offset);
        row.pointTo(block, offset + PREFIX_BYTES, size);
        position += PREFIX_BYTES + size;
        return row;
      }
    };
  }
}
