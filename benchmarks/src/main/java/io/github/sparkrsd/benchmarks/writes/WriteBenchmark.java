package io.github.sparkrsd.benchmarks.writes;

import io.github.sparkrsd.benchmarks.measure.BenchmarkContext;
import io.github.sparkrsd.benchmarks.measure.TargetRatio;
import io.github.sparkrsd.benchmarks.measure.Timing;
import java.time.Duration;
import java.util.Locale;
import java.util.stream.DoubleStream;

/** Times writes, and checks that the server created each row once. */
public final class WriteBenchmark {
  private static final Duration LATENCY = Duration.ofMillis(50);
  private static final int CONCURRENCY = 16;
  private static final int BATCH_SIZE = 1000;
  private static final int MIN_SOAK_ROW_COUNT = 1000;

  private WriteBenchmark() {}

  public static void runLatencyCase(BenchmarkContext context) {
    int rowCount = context.scaleSize(800);
    double[] seconds =
        DoubleStream.generate(() -> measureWrite(context, rowCount, "[_row.json]", 1))
            .limit(4)
            .toArray();
    // The first run is the warm-up.
    double medianSeconds = DoubleStream.of(seconds).skip(1).sorted().toArray()[1];
    context
        .report()
        .addComparison(
            new Timing(formatName("%,d writes at 50 ms", rowCount), medianSeconds),
            TargetRatio.ofMaxTime(1.25),
            new Timing("latency limit", rowCount * (LATENCY.toMillis() / 1e3) / CONCURRENCY));
  }

  public static void runBatchCase(BenchmarkContext context) {
    int rowCount = context.scaleSize(1_000_000);
    double seconds = measureWrite(context, rowCount, "[_rows.json]", BATCH_SIZE);
    context
        .report()
        .addCompletion(new Timing(formatName("%,d rows written in batches", rowCount), seconds));
  }

  public static void runSoak(BenchmarkContext context) {
    int rowCount = Math.max(MIN_SOAK_ROW_COUNT, context.scaleSize(100_000));
    for (boolean usesKey : new boolean[] {false, true}) {
      long start = System.nanoTime();
      WriteSoak.Result result =
          new WriteSoak(context.spark(), rowCount, context.seed())
              .writeRows(context.directory().resolve("results-" + usesKey), usesKey);
      if (result.duplicateCount() > 0
          || result.mismatchCount() > 0
          || (usesKey && result.uncreatedCount() > 0)
          || !result.executorKilled()) {
        throw new IllegalStateException("The soak ended with " + result);
      }
      String name =
          String.format(
              Locale.ROOT,
              "Write soak %s an idempotency key: %,d rows, %d faults, %d unknown",
              usesKey ? "with" : "without",
              rowCount,
              result.faultCount(),
              result.unknownCount());
      context.report().addCompletion(new Timing(name, (System.nanoTime() - start) / 1e9));
    }
  }

  private static double measureWrite(
      BenchmarkContext context, int rowCount, String body, int batchSize) {
    try (RowCountingApi api = new RowCountingApi(rowCount, LATENCY)) {
      String url = api.serveRows(api::createRows);
      long start = System.nanoTime();
      WriteScripts.createWriter(context.spark(), rowCount, url, body)
          .option("BatchSize", batchSize)
          .save();
      double seconds = (System.nanoTime() - start) / 1e9;
      long wrongCount = api.streamCreationCounts().filter(count -> count != 1).count();
      if (wrongCount > 0 || api.getPeakConcurrency() > CONCURRENCY) {
        throw new IllegalStateException(
            "%d rows were not created exactly once, and the peak concurrency was %d."
                .formatted(wrongCount, api.getPeakConcurrency()));
      }
      return seconds;
    }
  }

  private static String formatName(String template, int rowCount) {
    return String.format(Locale.ROOT, template, rowCount);
  }
}
