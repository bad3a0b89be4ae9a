package io.github.sparkrsd.benchmarks.reads;

import io.github.sparkrsd.benchmarks.measure.BenchmarkContext;
import io.github.sparkrsd.benchmarks.measure.Timing;
import io.github.sparkrsd.benchmarks.soak.PagingStyle;
import io.github.sparkrsd.benchmarks.soak.Soak;
import java.io.IOException;
import java.util.Locale;

/** Runs the soak test for every paging style, and kills one executor in each run. */
public final class SoakBenchmark {
  private static final int ROW_COUNT = 1_000_000;
  private static final int MIN_ROW_COUNT = 4000;

  private SoakBenchmark() {}

  public static void runSoak(BenchmarkContext context) throws IOException {
    int rowCount = Math.max(MIN_ROW_COUNT, context.scaleSize(ROW_COUNT));
    Soak soak = new Soak(context.spark(), rowCount, context.seed());
    for (PagingStyle paging : PagingStyle.values()) {
      long start = System.nanoTime();
      Soak.Result result = soak.readKillingAnExecutor(paging);
      if (result.wrongRowCount() > 0 || !result.executorKilled()) {
        throw new IllegalStateException("The soak ended with " + result);
      }
      String name =
          String.format(
              Locale.ROOT,
              "Soak, %s: %,d rows, %d faults in %d requests",
              paging.name().toLowerCase(Locale.ROOT).replace('_', ' '),
              rowCount,
              result.faultCount(),
              result.requestCount());
      context.report().addCompletion(new Timing(name, (System.nanoTime() - start) / 1e9));
    }
  }
}
