package io.github.sparkrsd.benchmarks.writes;

import io.github.sparkrsd.testing.Request;
import io.github.sparkrsd.testing.Response;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskStart;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows while a tenth of the requests fail and the sending executor is killed, then compares
 * the results with the server. It needs a local cluster of two executors.
 */
public final class WriteSoak {
  private static final String KEY_HEADER = "Idempotency-Key";
  private static final int REQUESTS_PER_FAULT = 10;
  private static final int EXECUTOR_COUNT = 2;

  /** A mismatch is a result that is missing, repeated or contradicted by the server. */
  public record Result(
      long duplicateCount,
      long uncreatedCount,
      long mismatchCount,
      long unknownCount,
      int faultCount,
      boolean executorKilled) {}

  private enum Fault {
    RATE_LIMIT,
    ERROR_BEFORE_CREATION,
    ERROR_AFTER_CREATION,
    DROP_BEFORE_CREATION,
    DROP_AFTER_CREATION
  }

  private final SparkSession spark;
  private final int rowCount;
  private final Random random;
  private final Set<String> processedKeys = ConcurrentHashMap.newKeySet();
  private final Map<String, Long> executorPids = new ConcurrentHashMap<>();
  private final AtomicInteger requestCount = new AtomicInteger();
  private final AtomicInteger faultCount = new AtomicInteger();
  private final AtomicBoolean executorKilled = new AtomicBoolean();
  private volatile @Nullable String sendingExecutorId;

  /** An instance runs one write. */
  public WriteSoak(SparkSession spark, int rowCount, long seed) {
    this.spark = spark;
    this.rowCount = rowCount;
    this.random = new Random(seed);
  }

  public Result writeRows(Path resultsDirectory, boolean usesIdempotencyKey) {
    executorPids.putAll(ExecutorPids.collectPids(spark, EXECUTOR_COUNT));
    SparkListener listener =
        new SparkListener() {
          @Override
          public void onTaskStart(SparkListenerTaskStart event) {
            if (!event.taskInfo().speculative()) {
              sendingExecutorId = event.taskInfo().executorId();
            }
          }
        };
    spark.sparkContext().addSparkListener(listener);
    try (RowCountingApi api = new RowCountingApi(rowCount, Duration.ofMillis(2))) {
      String url = api.serveRows(request -> handleRequest(api, request));
      DataFrameWriter<Row> writer =
          WriteScripts.createWriter(spark, rowCount, url, "[_row.json]")
              .option("ContinueOnError", true)
              .option("maxRetries", 10)
              // A row that waits for a retry occupies a thread.
              .option("maxConcurrency", 64)
              .option("resultsPath", resultsDirectory.toString());
      (usesIdempotencyKey ? writer.option("idempotencyHeader", KEY_HEADER) : writer).save();
      return compareResults(api, resultsDirectory);
    } finally {
      spark.sparkContext().removeSparkListener(listener);
    }
  }

  private Response handleRequest(RowCountingApi api, Request request) {
    if (requestCount.incrementAndGet() == rowCount / 2) {
      killSendingExecutor();
    }
    if (random.nextInt(REQUESTS_PER_FAULT) != 0) {
      return createOnce(api, request);
    }
    faultCount.incrementAndGet();
    Fault fault = Fault.values()[random.nextInt(Fault.values().length)];
    if (fault == Fault.ERROR_AFTER_CREATION || fault == Fault.DROP_AFTER_CREATION) {
      createOnce(api, request);
    }
    return switch (fault) {
      case RATE_LIMIT -> Response.ofStatus(429).withHeader("Retry-After", 0);
      case ERROR_BEFORE_CREATION, ERROR_AFTER_CREATION -> Response.ofStatus(500);
      case DROP_BEFORE_CREATION, DROP_AFTER_CREATION -> Response.dropConnection();
    };
  }

  private Response createOnce(RowCountingApi api, Request request) {
    String key = request.getHeader(KEY_HEADER);
    return key == null || processedKeys.add(key) ? api.createRows(request) : Response.ofStatus(204);
  }

  private void killSendingExecutor() {
    Long pid = executorPids.get(Objects.requireNonNull(sendingExecutorId));
    ProcessHandle.current()
        .children()
        .filter(process -> Objects.equals(process.pid(), pid))
        .forEach(process -> executorKilled.set(process.destroyForcibly()));
  }

  private Result compareResults(RowCountingApi api, Path resultsDirectory) {
    List<Row> results =
        spark
            .read()
            .schema("input struct<number: int>, status string")
            .json(resultsDirectory.toString())
            .select("input.number", "status")
            .collectAsList();
    long matchCount =
        results.stream()
            .filter(row -> isConsistent(row.getString(1), api.getCreationCount(row.getInt(0))))
            .map(row -> row.getInt(0))
            .distinct()
            .count();
    return new Result(
        api.streamCreationCounts().filter(count -> count > 1).count(),
        api.streamCreationCounts().filter(count -> count == 0).count(),
        Math.max(rowCount, results.size()) - matchCount,
        results.stream().filter(row -> row.getString(1).equals("unknown")).count(),
        faultCount.get(),
        executorKilled.get());
  }

  private static boolean isConsistent(String status, int creationCount) {
    return status.equals("unknown") || creationCount == (status.equals("written") ? 1 : 0);
  }
}
