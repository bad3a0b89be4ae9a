package io.github.sparkrsd.benchmarks.reads;

import io.github.sparkrsd.benchmarks.data.Checksum;
import io.github.sparkrsd.benchmarks.data.Encoding;
import io.github.sparkrsd.benchmarks.data.RowGenerator;
import io.github.sparkrsd.benchmarks.data.RowSchema;
import io.github.sparkrsd.benchmarks.measure.BenchmarkContext;
import io.github.sparkrsd.benchmarks.measure.TargetRatio;
import io.github.sparkrsd.benchmarks.measure.Timing;
import io.github.sparkrsd.benchmarks.reads.ThroughputDataset.Compression;
import io.github.sparkrsd.benchmarks.server.Api;
import java.io.IOException;
import java.time.Duration;
import java.util.Locale;

/** How time grows with the work, when the driver and the executors have little memory. */
public final class ScaleBenchmark {
  private static final int PAGES = 500;
  private static final int PAGE_SIZE = 400;
  private static final int PARENTS = 2000;
  private static final int MANY_PARENTS = 1_000_000;
  private static final int SKEWED_PARENT_PAGES = 1000;
  private static final TargetRatio LINEAR = TargetRatio.ofMaxTime(11);

  private ScaleBenchmark() {}

  public static void runCases(BenchmarkContext context) throws IOException {
    // The larger read goes first, as a cold start of the smaller would understate the ratio.
    context
        .report()
        .addComparison(
            measurePages(context, 10 * context.scaleSize(PAGES)),
            LINEAR,
            measurePages(context, context.scaleSize(PAGES)));
    context
        .report()
        .addComparison(
            measureParents(context, 10 * context.scaleSize(PARENTS)),
            LINEAR,
            measureParents(context, context.scaleSize(PARENTS)));
    measureSkewedParent(context);
    measureManyParents(context);
    MemoryBenchmark.runCases(context);
  }

  private static Timing measurePages(BenchmarkContext context, int pageCount) throws IOException {
    try (ThroughputDataset dataset =
        new ThroughputDataset(
            context, RowSchema.MIXED, Encoding.JSON, pageCount, PAGE_SIZE, Compression.NONE)) {
      return dataset.measureConnector(
          formatCount(pageCount, "pages"), dataset.getGenerator().getColumns());
    }
  }

  private static Timing measureParents(BenchmarkContext context, int parentCount)
      throws IOException {
    NestedDataset dataset =
        new NestedDataset(
            new RowGenerator(RowSchema.MIXED, context.seed()),
            parentCount,
            parent -> 10,
            PAGE_SIZE);
    try (Api api = dataset.startServer(context.directory(), Duration.ZERO)) {
      return context
          .stopwatch()
          .measureMedian(
              formatCount(parentCount, "parents"),
              dataset.computeChecksum(),
              () -> context.readScript(dataset.createNestedScript(api)));
    }
  }

  /** Every last page is short, so the reported total ends paging without an extra request. */
  private static void measureSkewedParent(BenchmarkContext context) throws IOException {
    int parentCount = context.scaleSize(Latency.REQUESTS);
    int pageCount = context.scaleSize(SKEWED_PARENT_PAGES);
    NestedDataset dataset =
        new NestedDataset(
            new RowGenerator(RowSchema.NARROW, context.seed()),
            parentCount,
            parent -> (parent == parentCount / 2 ? pageCount : 1) * Latency.PAGE_SIZE - 1,
            Latency.PAGE_SIZE);
    try (Api api = dataset.startServer(context.directory(), Latency.LATENCY)) {
      Timing measured =
          Latency.measureRead(
              context,
              api,
              "One parent with " + formatCount(pageCount, "times the others' pages"),
              dataset.computeChecksum(),
              () -> context.readScript(dataset.createNestedPagedScript(api)));
      context
          .report()
          .addComparison(
              measured,
              TargetRatio.ofMaxTime(1.3),
              Latency.computeLowerBound(dataset.countChildPages()));
    }
  }

  private static void measureManyParents(BenchmarkContext context) throws IOException {
    int parentCount = context.scaleSize(MANY_PARENTS);
    NestedDataset dataset =
        new NestedDataset(
            new RowGenerator(RowSchema.NARROW, context.seed()),
            parentCount,
            parent -> 1,
            PAGE_SIZE);
    Checksum expected = dataset.computeChecksum();
    try (Api api = dataset.startServer(context.directory(), Duration.ZERO)) {
      context
          .report()
          .addCompletion(
              context
                  .stopwatch()
                  .measureOnce(
                      formatCount(parentCount, "parents, one run"),
                      expected,
                      () -> context.readScript(dataset.createNestedScript(api))));
      context
          .report()
          .addCompletion(
              context
                  .stopwatch()
                  .measureOnce(
                      formatCount(parentCount, "join keys, one run"),
                      expected,
                      () -> dataset.joinChildren(context, api)));
    }
  }

  private static String formatCount(int number, String unit) {
    return String.format(Locale.ROOT, "%,d %s", number, unit);
  }
}
