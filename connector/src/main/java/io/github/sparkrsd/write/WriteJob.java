package io.github.sparkrsd.write;

import io.github.sparkrsd.catalyst.WriteSupport;
import io.github.sparkrsd.files.SparkFiles;
import io.github.sparkrsd.rpc.DriverService;
import io.github.sparkrsd.rpc.ScanHandle;
import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.execution.plan.SpillFile;
import io.github.sparkrsd.runtime.write.WritePlan;
import io.github.sparkrsd.write.StagingWriter.StagedPartition;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkException;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.write.BatchWrite;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.connector.write.PhysicalWriteInfo;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.connector.write.streaming.StreamingDataWriterFactory;
import org.apache.spark.sql.connector.write.streaming.StreamingWrite;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One batch write, or one epoch at a time of a stream. Spark's tasks stage the rows, and the commit
 * sends them in a job of its own.
 */
final class WriteJob implements BatchWrite, StreamingWrite {
  private static final Logger LOG = LoggerFactory.getLogger(WriteJob.class);

  private record Staging(ScanHandle handle, SpillFile file, DriverService<SpillFile> service) {}

  private final WritePlan plan;
  private final RowConverter converter;
  private final String queryId;
  private final SparkContext context;
  private final SparkFiles files;
  private @Nullable Staging staging;

  WriteJob(WritePlan plan, RowConverter converter, String queryId, SparkSession session) {
    this.plan = plan;
    this.converter = converter;
    this.queryId = queryId;
    this.context = session.sparkContext();
    this.files = SparkFiles.of(session);
  }

  @Override
  public DataWriterFactory createBatchWriterFactory(PhysicalWriteInfo info) {
    return startStaging();
  }

  @Override
  public StreamingDataWriterFactory createStreamingWriterFactory(PhysicalWriteInfo info) {
    return startStaging();
  }

  /** Staging has no external effect, so any attempt of a task may commit. */
  @Override
  public boolean useCommitCoordinator() {
    return false;
  }

  @Override
  public void commit(WriterCommitMessage[] messages) {
    sendRows(getStagedRows(messages).iterateInInputOrder(), IdempotencyKeys.ofRandom());
  }

  @Override
  public void commit(long epochId, WriterCommitMessage[] messages) {
    if (!plan.hasIdempotencyHeader()) {
      commit(messages);
      return;
    }
    // A replay must form the same batches, although a shuffle may reorder its rows.
    StagedRows rows = getStagedRows(messages);
    sendRows(
        plan.getBatchSize() > 1 ? rows.iterateInDigestOrder() : rows.iterateInInputOrder(),
        IdempotencyKeys.ofEpoch(queryId, epochId));
  }

  @Override
  public void abort(WriterCommitMessage[] messages) {
    closeStaging();
  }

  @Override
  public void abort(long epochId, WriterCommitMessage[] messages) {
    closeStaging();
  }

  private StagingWriter.Factory startStaging() {
    ScanHandle handle = ScanHandle.openScan(plan.getSettings(), files);
    SpillFile file = new SpillFile();
    staging = new Staging(handle, file, new DriverService<>(handle, file));
    return new StagingWriter.Factory(plan, converter, staging.service());
  }

  private void closeStaging() {
    if (staging != null) {
      staging.service().close();
      staging.file().close();
      staging = null;
    }
  }

  private StagedRows getStagedRows(WriterCommitMessage[] messages) {
    return new StagedRows(
        Objects.requireNonNull(staging).file(),
        Arrays.stream(messages)
            .flatMap(message -> ((StagedPartition) message).streamChunks())
            .toList());
  }

  private void sendRows(Iterator<byte[]> rows, IdempotencyKeys keys) {
    try {
      if (!rows.hasNext()) {
        return;
      }
      ResultLog results = new ResultLog(plan, files);
      WriteLedger ledger = new WriteLedger(plan, rows, keys, results);
      String jobError;
      try {
        jobError = runSendJob(ledger);
      } finally {
        WriteSupport.postMetrics(context, ledger.finishWrite());
      }
      reportOutcome(results, jobError);
    } finally {
      closeStaging();
    }
  }

  /** Returns the error of a failed or cancelled job. */
  private @Nullable String runSendJob(WriteLedger ledger) {
    ScanHandle handle = Objects.requireNonNull(staging).handle();
    SparkListener listener =
        new SparkListener() {
          @Override
          public void onTaskEnd(SparkListenerTaskEnd event) {
            if (!event.taskInfo().successful()) {
              ledger.endAttempt(event.taskInfo().taskId());
            }
          }
        };
    // The shared queue drops events while a user's listener is slow.
    context.listenerBus().addToQueue(listener, "rsdWrites");
    try (DriverService<WriteLedger> service = new DriverService<>(handle, ledger)) {
      JavaSparkContext.fromSparkContext(context)
          .parallelize(List.of(0), 1)
          .foreach(new SendTask(plan, handle, files, service));
      return null;
    } catch (Exception e) { // Scala throws checked exceptions without declaring them.
      if (e instanceof SparkException) {
        return e.getMessage();
      }
      throw e;
    } finally {
      context.removeSparkListener(listener);
    }
  }

  private void reportOutcome(ResultLog results, @Nullable String jobError) {
    String error = jobError != null ? jobError : results.getFatalError();
    String name = plan.getSource().name();
    if (error != null) {
      throw RsdException.ofFatal(
          "The write to %s stopped with %s.%s Cause: %s"
              .formatted(
                  name,
                  results.formatCounts(),
                  plan.getResultsPath() == null
                      ? " The option resultsPath records the status of each row."
                      : "",
                  error));
    }
    if (results.hasFailedRow()) {
      LOG.warn("The write to {} ended with {}. See resultsPath.", name, results.formatCounts());
    }
  }
}
