package io.github.sparkrsd.benchmarks.reads;

import io.github.sparkrsd.benchmarks.data.Checksum;
import io.github.sparkrsd.benchmarks.data.Encoding;
import io.github.sparkrsd.benchmarks.data.Field;
import io.github.sparkrsd.benchmarks.data.RowGenerator;
import io.github.sparkrsd.benchmarks.data.RowSchema;
import io.github.sparkrsd.benchmarks.measure.BenchmarkContext;
import io.github.sparkrsd.benchmarks.measure.TargetRatio;
import io.github.sparkrsd.benchmarks.measure.Timing;
import io.github.sparkrsd.benchmarks.reads.ThroughputDataset.Compression;
import io.github.sparkrsd.benchmarks.server.Api;
import io.github.sparkrsd.benchmarks.server.ResponseArchive;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;

/** Compares CPU-bound reads with Spark's built-in readers on local files. */
public final class Throughput {
  static final int PAGES = 200;
  static final int PAGE_SIZE = 5000;
  private static final int SHAPE_PAGES = 60;
  private static final int SMALL_PAGE_SIZE = 100;
  static final TargetRatio TWICE_SPARK = TargetRatio.ofMinSpeed(2);

  private Throughput() {}

  public static void runJsonCases(BenchmarkContext context) throws IOException {
    int pages = context.scaleSize(PAGES);
    try (ThroughputDataset dataset =
        new ThroughputDataset(
            context, RowSchema.MIXED, Encoding.JSON, pages, PAGE_SIZE, Compression.NONE)) {
      RowGenerator generator = dataset.getGenerator();
      Timing plain =
          compareWithSpark(context, dataset, "JSON, all columns", generator.getColumns());
      context
          .report()
          .addReference(
              new Timing("The same", plain.seconds()),
              dataset.measureDuckDb(generator.getColumns()));
      compareWithSpark(context, dataset, "JSON, two columns", generator.getColumns("id", "score"));
      NestedDataset nestedDataset =
          new NestedDataset(generator, pages, parent -> PAGE_SIZE, PAGE_SIZE);
      try (Api api = nestedDataset.startServer(context.directory(), Duration.ZERO)) {
        Timing nested =
            context
                .stopwatch()
                .measureMedian(
                    "The same through a nested call with `allownull()`",
                    nestedDataset.computeChecksum(),
                    () -> context.readScript(nestedDataset.createNestedScript(api)));
        context
            .report()
            .addComparison(
                nested, TargetRatio.ofMaxTime(1.5), new Timing("the plain scan", plain.seconds()));
      }
    }
  }

  public static void runXmlCase(BenchmarkContext context) throws IOException {
    compareAllColumns(
        context,
        "XML",
        new ThroughputDataset(
            context,
            RowSchema.MIXED,
            Encoding.XML,
            context.scaleSize(PAGES),
            PAGE_SIZE,
            Compression.NONE));
  }

  public static void runCsvCase(BenchmarkContext context) throws IOException {
    compareAllColumns(
        context,
        "CSV",
        new ThroughputDataset(
            context,
            RowSchema.MIXED,
            Encoding.CSV,
            context.scaleSize(PAGES),
            PAGE_SIZE,
            Compression.NONE));
  }

  /** Page sizes are chosen to give each schema about 100 MB. */
  public static void runSchemaCases(BenchmarkContext context) throws IOException {
    runSchemaCase(context, "Wide JSON", RowSchema.WIDE, 750, Compression.NONE);
    runSchemaCase(context, "Narrow JSON", RowSchema.NARROW, 50_000, Compression.NONE);
    runSchemaCase(context, "Deep JSON", RowSchema.DEEP, 4000, Compression.NONE);
    runSchemaCase(context, "JSON with escaped text", RowSchema.ESCAPED, 5000, Compression.NONE);
    runSchemaCase(context, "JSON with gzip", RowSchema.MIXED, PAGE_SIZE, Compression.GZIP);
  }

  public static void runSmallPageCase(BenchmarkContext context) throws IOException {
    RowGenerator generator = new RowGenerator(RowSchema.MIXED, context.seed());
    List<Field> columns = generator.getColumns();
    Checksum expected = generator.computeChecksum(SMALL_PAGE_SIZE, columns);
    byte[] page = Encoding.JSON.encodePage(generator, 0, SMALL_PAGE_SIZE);
    String file = Files.write(context.directory().resolve("page.json"), page).toString();
    ResponseArchive archive = new ResponseArchive(context.directory());
    archive.putResponse("/rows", page);
    try (Api api = archive.startServer(PagedDataset.EMPTY_PAGE, Duration.ZERO)) {
      var script = Scripts.createTableScript(columns, Encoding.JSON, api.getUrl("/rows"));
      Timing spark =
          context
              .stopwatch()
              .measureMedian(
                  "`read.json`",
                  expected,
                  () -> ThroughputDataset.readPages(context, columns, file));
      Timing measured =
          context
              .stopwatch()
              .measureMedian(
                  "One page of " + SMALL_PAGE_SIZE + " rows",
                  expected,
                  () -> context.readScript(script));
      context.report().addComparison(measured, TargetRatio.ofMaxTime(1), spark);
    }
  }

  private static void runSchemaCase(
      BenchmarkContext context,
      String name,
      RowSchema schema,
      int pageSize,
      Compression compression)
      throws IOException {
    compareAllColumns(
        context,
        name,
        new ThroughputDataset(
            context, schema, Encoding.JSON, context.scaleSize(SHAPE_PAGES), pageSize, compression));
  }

  private static void compareAllColumns(
      BenchmarkContext context, String name, ThroughputDataset dataset) throws IOException {
    try (dataset) {
      compareWithSpark(context, dataset, name, dataset.getGenerator().getColumns());
    }
  }

  private static Timing compareWithSpark(
      BenchmarkContext context, ThroughputDataset dataset, String name, List<Field> columns)
      throws IOException {
    Timing[] sparkTimings = dataset.measureSparkReaders(columns);
    Timing measured = dataset.measureConnector(name + ": " + dataset.describeSize(), columns);
    context.report().addComparison(measured, TWICE_SPARK, sparkTimings);
    return measured;
  }
}
