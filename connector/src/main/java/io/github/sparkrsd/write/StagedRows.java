package io.github.sparkrsd.write;

import io.github.sparkrsd.runtime.execution.plan.SpillReader;
import io.github.sparkrsd.runtime.execution.plan.SpillReader.Extent;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import org.apache.commons.lang3.SerializationUtils;
import org.jspecify.annotations.Nullable;

/**
 * The complete input of a write, in the driver's temporary file. Unlike a Spark partition, it
 * cannot change when a task runs again.
 *
 * @param chunks in input order; each is a sequence of encoded rows with a 4-byte length prefix
 */
record StagedRows(SpillReader file, List<Extent> chunks) {
  private record DigestedRow(UUID digest, Extent extent) {}

  static byte[] encodeRow(List<@Nullable Object> row) {
    return SerializationUtils.serialize(row.toArray());
  }

  static List<@Nullable Object> decodeRow(byte[] bytes) {
    return Arrays.asList(SerializationUtils.<Object[]>deserialize(bytes));
  }

  Iterator<byte[]> iterateInInputOrder() {
    return chunks.stream().flatMap(chunk -> readChunk(chunk).stream()).iterator();
  }

  /** An order that depends only on the values of the rows. */
  Iterator<byte[]> iterateInDigestOrder() {
    List<DigestedRow> rows = new ArrayList<>();
    for (Extent chunk : chunks) {
      long offset = chunk.offset();
      for (byte[] row : readChunk(chunk)) {
        offset += Integer.BYTES;
        rows.add(new DigestedRow(UUID.nameUUIDFromBytes(row), new Extent(offset, row.length)));
        offset += row.length;
      }
    }
    rows.sort(Comparator.comparing(DigestedRow::digest));
    return rows.stream().map(row -> file.readExtent(row.extent())).iterator();
  }

  private List<byte[]> readChunk(Extent chunk) {
    ByteBuffer buffer = ByteBuffer.wrap(file.readExtent(chunk));
    List<byte[]> rows = new ArrayList<>();
    while (buffer.hasRemaining()) {
      byte[] row = new byte[buffer.getInt()];
      buffer.get(row);
      rows.add(row);
    }
    return rows;
  }
}
