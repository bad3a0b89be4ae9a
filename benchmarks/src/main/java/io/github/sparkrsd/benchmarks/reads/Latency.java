package io.github.sparkrsd.benchmarks.reads;

import io.github.sparkrsd.benchmarks.data.Checksum;
import io.github.sparkrsd.benchmarks.data.Encoding;
import io.github.sparkrsd.benchmarks.data.Field;
import io.github.sparkrsd.benchmarks.data.RowGenerator;
import io.github.sparkrsd.benchmarks.data.RowSchema;
import io.github.sparkrsd.benchmarks.measure.BenchmarkContext;
import io.github.sparkrsd.benchmarks.measure.TargetRatio;
import io.github.sparkrsd.benchmarks.measure.Timing;
import io.github.sparkrsd.benchmarks.server.Api;
import io.github.sparkrsd.benchmarks.server.ResponseArchive;
import io.github.sparkrsd.testing.Rsd;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Compares reads of a high-latency API with the theoretical minimum time of their requests. */
public final class Latency {
  static final Duration LATENCY = Duration.ofMillis(50);
  static final int PAGE_SIZE = 20;
  static final int REQUESTS = 800;
  private static final int CONCURRENCY = 16;
  private static final int CURSORS = 100;
  private static final int COUNTED_PARENTS = 600;

  private static final String ENUM_OVER_PAGES =
      """
      <api:call op="jsonproviderGet" out="probe">
        <api:set attr="book.pages" value="[probe.pages]"/>
      </api:call>
      <api:enum range="1..[book.pages]">
        <api:set attr="URI" value="%s?page=[_value]"/>
        <api:call op="jsonproviderGet"><api:push/></api:call>
      </api:enum>
      """;
  private static final String ROWS_NEXT =
      """
      <api:set attr="URI" value="%s?page=[_input.rows@next]"/>
      <api:call op="jsonproviderGet">
        <api:if attr="_input.rows@next" operator="lessthan" value="[pages]">
          <api:set attr="rows@next" value="[_input.rows@next | add(1)]"/>
        </api:if>
        <api:push/>
      </api:call>
      """;

  private Latency() {}

  public static void runPagingCases(BenchmarkContext context) throws IOException {
    RowGenerator generator = new RowGenerator(RowSchema.NARROW, context.seed());
    List<Field> columns = generator.getColumns();
    int pages = context.scaleSize(REQUESTS);
    Checksum expected = generator.computeChecksum(pages * PAGE_SIZE, columns);
    ResponseArchive archive = new ResponseArchive(context.directory());
    new PagedDataset(generator, "/rows", 0, pages * PAGE_SIZE, PAGE_SIZE).putNumberedPages(archive);
    try (Api api = archive.startServer(PagedDataset.EMPTY_PAGE, LATENCY)) {
      String rows = api.getUrl("/rows");
      Supplier<Rsd> firstPage =
          () ->
              Scripts.createTableScript(columns, Encoding.JSON, rows + "?page=1")
                  .withAttribute("EnablePaging", true);
      Supplier<Rsd> counting =
          () -> Scripts.addElementMapping(firstPage.get(), "", "pages", "/json/pages");
      record Style(String name, double goal, Rsd script) {}
      for (Style style :
          List.of(
              new Style(
                  "`enum` over pages",
                  1.15,
                  counting.get().withGetBlock(ENUM_OVER_PAGES.formatted(rows))),
              new Style(
                  "Page numbers without a total",
                  1.3,
                  Scripts.addPageNumberPaging(
                      Scripts.createTableScript(columns, Encoding.JSON, rows), PAGE_SIZE)),
              new Style(
                  "`rows@next`",
                  1.3,
                  counting
                      .get()
                      .withInput("rows@next", "string", "1")
                      .withGetBlock(ROWS_NEXT.formatted(rows))),
              new Style(
                  "Counting next links",
                  1.3,
                  firstPage.get().withAttribute("pageurlpath", "/json/next")))) {
        Timing measured =
            measureRead(
                context, api, style.name(), expected, () -> context.readScript(style.script()));
        context
            .report()
            .addComparison(measured, TargetRatio.ofMaxTime(style.goal()), computeLowerBound(pages));
      }
    }
  }

  public static void runCursorCase(BenchmarkContext context) throws IOException {
    RowGenerator generator = new RowGenerator(RowSchema.NARROW, context.seed());
    int pages = context.scaleSize(CURSORS);
    ResponseArchive archive = new ResponseArchive(context.directory());
    new PagedDataset(generator, "/rows", 0, pages * PAGE_SIZE, PAGE_SIZE)
        .putCursorPages(archive, context.seed());
    try (Api api = archive.startServer(PagedDataset.EMPTY_PAGE, LATENCY)) {
      Rsd script =
          Scripts.createTableScript(generator.getColumns(), Encoding.JSON, api.getUrl("/rows"))
              .withAttribute("EnablePaging", true)
              .withAttribute("pagetokenpath", "/json/cursor")
              .withAttribute("pagetokenparam", "cursor");
      Timing measured =
          measureRead(
              context,
              api,
              "Opaque cursors",
              generator.computeChecksum(pages * PAGE_SIZE, generator.getColumns()),
              () -> context.readScript(script));
      context
          .report()
          .addComparison(measured, TargetRatio.ofMaxTime(1.05), computeSerialTime(pages));
    }
  }

  public static void runNestedCases(BenchmarkContext context) throws IOException {
    NestedDataset dataset = createSinglePageDataset(context);
    try (Api api = dataset.startServer(context.directory(), LATENCY)) {
      Timing measured =
          measureRead(
              context,
              api,
              "A call for each parent",
              dataset.computeChecksum(),
              () -> context.readScript(dataset.createNestedScript(api)));
      context
          .report()
          .addComparison(
              measured, TargetRatio.ofMaxTime(1.15), computeLowerBound(dataset.countChildPages()));
    }
    // Parents have no, one and two pages of children in turn.
    NestedDataset countedDataset =
        new NestedDataset(
            new RowGenerator(RowSchema.NARROW, context.seed()),
            context.scaleSize(COUNTED_PARENTS),
            PAGE_SIZE,
            parent -> parent % 3 * (PAGE_SIZE - 5),
            PAGE_SIZE);
    try (Api api = countedDataset.startServer(context.directory(), LATENCY)) {
      Timing measured =
          measureRead(
              context,
              api,
              "Probe and `enum` at two levels",
              countedDataset.computeChecksum(),
              () -> context.readScript(countedDataset.createCountAndEnumScript(api)));
      context
          .report()
          .addComparison(
              measured,
              TargetRatio.ofMinSpeed(20),
              computeSerialTime(countedDataset.countSerialRequests()));
    }
    SchedulingBenchmark.runCases(context);
  }

  public static void runJoinCase(BenchmarkContext context) throws IOException {
    NestedDataset dataset = createSinglePageDataset(context);
    try (Api api = dataset.startServer(context.directory(), LATENCY)) {
      Timing measured =
          measureRead(
              context,
              api,
              "A join that sends its keys",
              dataset.computeChecksum(),
              () -> dataset.joinChildren(context, api));
      context
          .report()
          .addComparison(
              measured, TargetRatio.ofMaxTime(1.25), computeLowerBound(dataset.countChildPages()));
    }
  }

  /**
   * Appends the request count per run to {@code name}; fails if the concurrency exceeded {@code
   * CONCURRENCY}.
   */
  static Timing measureRead(
      BenchmarkContext context,
      Api api,
      String name,
      Checksum expected,
      Supplier<Dataset<Row>> read)
      throws IOException {
    AtomicInteger runs = new AtomicInteger();
    Timing measured =
        context
            .stopwatch()
            .measureMedian(
                name,
                expected,
                () -> {
                  runs.incrementAndGet();
                  return read.get();
                });
    Api.RequestStats stats = api.takeRequestStats();
    if (stats.peakInFlight() > CONCURRENCY) {
      throw new IllegalStateException(
          name + " had " + stats.peakInFlight() + " requests in flight");
    }
    return new Timing(
        name + ": " + Math.round((double) stats.requestCount() / runs.get()) + " requests",
        measured.seconds());
  }

  static Timing computeLowerBound(int requests) {
    Timing serial = computeSerialTime(requests);
    return new Timing(serial.name() + " / " + CONCURRENCY, serial.seconds() / CONCURRENCY);
  }

  static Timing computeSerialTime(int requests) {
    return new Timing(
        requests + " x " + LATENCY.toMillis() + " ms", requests * LATENCY.toMillis() / 1000.0);
  }

  private static NestedDataset createSinglePageDataset(BenchmarkContext context) {
    return new NestedDataset(
        new RowGenerator(RowSchema.NARROW, context.seed()),
        context.scaleSize(REQUESTS),
        parent -> 1 + parent % 4,
        PAGE_SIZE);
  }
}
