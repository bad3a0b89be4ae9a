package io.github.sparkrsd.write;

import io.github.sparkrsd.rpc.DriverService;
import io.github.sparkrsd.runtime.execution.plan.SpillFile;
import io.github.sparkrsd.runtime.execution.plan.SpillReader.Extent;
import io.github.sparkrsd.runtime.write.WritePlan;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.write.DataWriter;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.connector.write.streaming.StreamingDataWriterFactory;
import org.jspecify.annotations.Nullable;

/**
 * Validates the rows of one partition and stores them on the driver. It sends no request, so Spark
 * may run it any number of times: only the chunks in a commit message are used.
 */
final class StagingWriter implements DataWriter<InternalRow> {
  private static final int CHUNK_BYTES = 256 << 10;

  record Factory(WritePlan plan, RowConverter converter, DriverService<SpillFile> file)
      implements DataWriterFactory, StreamingDataWriterFactory {
    @Override
    public DataWriter<InternalRow> createWriter(int partitionId, long taskId) {
      return new StagingWriter(this);
    }

    @Override
    public DataWriter<InternalRow> createWriter(int partitionId, long taskId, long epochId) {
      return new StagingWriter(this);
    }
  }

  /** Holds no record, because Kryo, which may serialize a task's result, does not support them. */
  static final class StagedPartition implements WriterCommitMessage {
    private static final long serialVersionUID = 1L;

    private final long[] offsets;
    private final int[] lengths;

    private StagedPartition(List<Extent> chunks) {
      offsets = chunks.stream().mapToLong(Extent::offset).toArray();
      lengths = chunks.stream().mapToInt(Extent::length).toArray();
    }

    Stream<Extent> streamChunks() {
      return IntStream.range(0, offsets.length).mapToObj(i -> new Extent(offsets[i], lengths[i]));
    }
  }

  private final Factory factory;
  private final ByteArrayOutputStream buffer = new ByteArrayOutputStream();
  private final List<Extent> chunks = new ArrayList<>();

  private StagingWriter(Factory factory) {
    this.factory = factory;
  }

  @Override
  public void write(InternalRow record) {
    List<@Nullable Object> row = factory.converter().convertRow(record);
    factory.plan().validateRow(row);
    byte[] bytes = StagedRows.encodeRow(row);
    buffer.writeBytes(ByteBuffer.allocate(Integer.BYTES).putInt(bytes.length).array());
    buffer.writeBytes(bytes);
    if (buffer.size() >= CHUNK_BYTES) {
      flushChunk();
    }
  }

  @Override
  public WriterCommitMessage commit() {
    if (buffer.size() > 0) {
      flushChunk();
    }
    return new StagedPartition(chunks);
  }

  private void flushChunk() {
    byte[] bytes = buffer.toByteArray();
    buffer.reset();
    chunks.add(factory.file().callDriver(file -> file.appendBytes(bytes), Extent.class));
  }

  @Override
  public void abort() {}

  @Override
  public void close() {}
}
