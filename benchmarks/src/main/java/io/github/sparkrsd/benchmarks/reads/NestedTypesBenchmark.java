package io.github.sparkrsd.benchmarks.reads;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sparkrsd.benchmarks.data.Checksum;
import io.github.sparkrsd.benchmarks.measure.BenchmarkContext;
import io.github.sparkrsd.benchmarks.measure.Stopwatch;
import io.github.sparkrsd.benchmarks.measure.TargetRatio;
import io.github.sparkrsd.benchmarks.measure.Timing;
import io.github.sparkrsd.benchmarks.server.Api;
import io.github.sparkrsd.benchmarks.server.ResponseArchive;
import io.github.sparkrsd.testing.Rsd;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Reads orders that have a struct and an array of structs. Spark's reader gives the checksum. */
public final class NestedTypesBenchmark implements AutoCloseable {
  private static final int PAGES = 200;
  private static final int PAGE_SIZE = 5000;
  private static final String BUYER_TYPE =
      "struct<name:string,email:string,address:struct<city:string,zip:string>>";
  private static final String LINES_TYPE = "array<struct<sku:string,quantity:int,price:double>>";
  private static final String SCHEMA =
      "id bigint, placed timestamp, buyer " + BUYER_TYPE + ", lines " + LINES_TYPE;
  private static final List<String> CITIES = List.of("Oslo", "Lund", "Århus", "Tampere", "Tartu");

  private final BenchmarkContext context;
  private final Path linesDirectory;
  private final Path pagesDirectory;
  private final Api api;
  private final String sizeDescription;

  private NestedTypesBenchmark(BenchmarkContext context) throws IOException {
    this.context = context;
    linesDirectory = Files.createTempDirectory(context.directory(), "lines");
    pagesDirectory = Files.createTempDirectory(context.directory(), "pages");
    int pageCount = context.scaleSize(PAGES);
    SplittableRandom random = new SplittableRandom(context.seed());
    ResponseArchive archive = new ResponseArchive(context.directory());
    long byteCount = 0;
    for (int page = 1; page <= pageCount; page++) {
      List<String> rows =
          IntStream.range((page - 1) * PAGE_SIZE, page * PAGE_SIZE)
              .mapToObj(id -> generateOrder(id, random))
              .toList();
      byte[] body = ("{\"data\":[" + String.join(",", rows) + "]}").getBytes(UTF_8);
      byteCount += body.length;
      Files.write(linesDirectory.resolve(page + ".json"), rows);
      Files.write(pagesDirectory.resolve(page + ".json"), body);
      archive.putResponse("/orders?page=" + page, body, "X-Total-Count: " + pageCount * PAGE_SIZE);
    }
    api = archive.startServer(PagedDataset.EMPTY_PAGE, Duration.ZERO);
    sizeDescription =
        String.format(
            Locale.ROOT, "%,d rows, %d MB", pageCount * PAGE_SIZE, Math.round(byteCount / 1e6));
  }

  public static void runSpeedCases(BenchmarkContext context) throws IOException {
    try (NestedTypesBenchmark benchmark = new NestedTypesBenchmark(context)) {
      benchmark.compareWithSpark("all columns", "*");
      benchmark.compareWithSpark("one field of a struct", "buyer.address.city");
      benchmark.compareWithSpark("one field of an array", "lines.price");
    }
  }

  /** For a session whose executors have small heaps. */
  public static void runMemoryCase(BenchmarkContext context) throws IOException {
    try (NestedTypesBenchmark benchmark = new NestedTypesBenchmark(context)) {
      String name = "Nested types: " + benchmark.sizeDescription + ", one run";
      Checksum expected = Checksum.of(benchmark.readLines());
      context
          .report()
          .addCompletion(context.stopwatch().measureOnce(name, expected, benchmark::readApi));
    }
  }

  private void compareWithSpark(String label, String projection) throws IOException {
    Stopwatch stopwatch = context.stopwatch();
    Checksum expected = Checksum.of(readLines().selectExpr(projection));
    Timing lines =
        stopwatch.measureMedian(
            "`read.json` of lines", expected, () -> readLines().selectExpr(projection));
    Timing pages =
        stopwatch.measureMedian("of pages", expected, () -> readPages().selectExpr(projection));
    Timing measured =
        stopwatch.measureMedian(
            "Nested types, " + label + ": " + sizeDescription,
            expected,
            () -> readApi().selectExpr(projection));
    context.report().addComparison(measured, TargetRatio.ofMinSpeed(2), lines, pages);
  }

  private Dataset<Row> readApi() {
    Rsd script =
        Rsd.ofColumns("id:long", "placed:datetime")
            .withInfo("<attr name=\"buyer\" xs:type=\"" + BUYER_TYPE + "\"/>")
            .withInfo("<attr name=\"lines\" xs:type=\"" + LINES_TYPE + "\"/>")
            .withAttribute("URI", api.getUrl("/orders"))
            .withAttribute("JSONPath", "$.data");
    return context.readScript(Scripts.addPageNumberPaging(script, PAGE_SIZE));
  }

  private Dataset<Row> readLines() {
    return context.spark().read().schema(SCHEMA).json(linesDirectory.toString());
  }

  private Dataset<Row> readPages() {
    return context
        .spark()
        .read()
        .schema("data array<struct<" + SCHEMA + ">>")
        .option("multiLine", true)
        .json(pagesDirectory.toString())
        .selectExpr("inline(data)");
  }

  private static String generateOrder(int id, SplittableRandom random) {
    StringJoiner lines = new StringJoiner(",", "[", "]");
    for (int count = random.nextInt(1, 6); count > 0; count--) {
      lines.add(
          "{\"sku\":\"SKU-%s\",\"quantity\":%s,\"price\":%s}"
              .formatted(
                  random.nextInt(100_000), random.nextInt(1, 20), random.nextInt(50_000) / 100.0));
    }
    int buyer = random.nextInt(1_000_000);
    return ("{\"id\":%s,\"placed\":\"%s\",\"buyer\":{\"name\":\"Buyer %s\",\"email\":\"buyer%s@example.com\","
            + "\"address\":{\"city\":\"%s\",\"zip\":\"%s\"}},\"lines\":%s}")
        .formatted(
            id,
            Instant.ofEpochSecond(1_700_000_000L + random.nextInt(30_000_000)),
            buyer,
            buyer,
            CITIES.get(random.nextInt(CITIES.size())),
            random.nextInt(10_000, 100_000),
            lines);
  }

  @Override
  public void close() throws IOException {
    api.close();
  }
}
