package io.github.sparkrsd.benchmarks.reads;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sparkrsd.benchmarks.data.Checksum;
import io.github.sparkrsd.benchmarks.measure.BenchmarkContext;
import io.github.sparkrsd.benchmarks.measure.TargetRatio;
import io.github.sparkrsd.benchmarks.measure.Timing;
import io.github.sparkrsd.testing.MockApi;
import io.github.sparkrsd.testing.Request;
import io.github.sparkrsd.testing.Response;
import io.github.sparkrsd.testing.Rsd;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Reads whose responses depend on pushed conditions, so that they cannot be prepared as files. */
public final class PushdownBenchmark {
  private static final Instant START = Instant.parse("2024-01-01T00:00:00Z");
  private static final Duration ROW_INTERVAL = Duration.ofMinutes(30);
  private static final int KEY_COUNT = 1000;
  private static final int BATCH_SIZE = 50;

  private PushdownBenchmark() {}

  public static void runCases(BenchmarkContext context) throws IOException {
    runTimeSplitCase(context);
    runBatchedKeysCase(context);
  }

  private static void runTimeSplitCase(BenchmarkContext context) throws IOException {
    int pageCount = context.scaleSize(Latency.REQUESTS);
    int rowCount = pageCount * Latency.PAGE_SIZE;
    try (MockApi api = new MockApi().withLatency(Latency.LATENCY)) {
      api.onPath("/events", request -> createEventsPage(request, rowCount));
      Rsd script =
          Rsd.ofColumns("id:integer")
              .withInfo("<attr name=\"at\" xs:type=\"datetime\" other:filter=\"since>=;until<=\"/>")
              .withAttribute("URI", api.getUrl("/events"))
              .withAttribute("JSONPath", "$.data")
              .withAttribute("pagetokenpath", "/next")
              .withAttribute("pagetokenparam", "cursor");
      String condition = "at >= '%s' AND at < '2025-01-01T00:00:00Z'".formatted(START);
      Timing measured =
          measureRead(
              context,
              api,
              "Opaque cursors under a time filter",
              rowCount,
              () -> context.readScript(script).where(condition).select("id"));
      context
          .report()
          .addComparison(measured, TargetRatio.ofMinSpeed(8), Latency.computeSerialTime(pageCount));
    }
  }

  private static Response createEventsPage(Request request, int rowCount) {
    Map<String, String> parameters = request.getParams();
    long first = countRowsBefore(Instant.parse(parameters.get("since")));
    long end =
        Math.min(rowCount, countRowsBefore(Instant.parse(parameters.get("until")).plusSeconds(1)));
    String cursor = parameters.get("cursor");
    long start =
        cursor == null
            ? first
            : Long.parseLong(new String(Base64.getUrlDecoder().decode(cursor), UTF_8));
    long pageEnd = Math.min(end, start + Latency.PAGE_SIZE);
    List<Map<String, Object>> rows =
        LongStream.range(start, pageEnd)
            .<Map<String, Object>>mapToObj(
                id -> Map.of("id", id, "at", START.plus(ROW_INTERVAL.multipliedBy(id)).toString()))
            .toList();
    String next = Base64.getUrlEncoder().encodeToString(Long.toString(pageEnd).getBytes(UTF_8));
    return Response.ofJson(Map.of("data", rows, "next", pageEnd < end ? next : ""));
  }

  private static long countRowsBefore(Instant time) {
    long seconds = Math.max(0, Duration.between(START, time).toSeconds());
    return (seconds + ROW_INTERVAL.toSeconds() - 1) / ROW_INTERVAL.toSeconds();
  }

  private static void runBatchedKeysCase(BenchmarkContext context) throws IOException {
    int keyCount = context.scaleSize(KEY_COUNT);
    try (MockApi api = new MockApi().withLatency(Latency.LATENCY)) {
      api.onPath(
          "/products",
          request ->
              Response.ofJson(
                  Arrays.stream(request.getParams().getOrDefault("ids", "").split(",", -1))
                      .map(id -> Map.of("id", id))
                      .toList()));
      Rsd script =
          Rsd.ofColumns()
              .withInfo(
                  "<attr name=\"id\" xs:type=\"integer\" other:filter=\"ids\" other:batchsize=\"%d\"/>"
                      .formatted(BATCH_SIZE))
              .withAttribute("URI", api.getUrl("/products"));
      Timing measured =
          measureRead(
              context,
              api,
              "A join on %d keys in batches of %d".formatted(keyCount, BATCH_SIZE),
              keyCount,
              () -> context.spark().range(keyCount).join(context.readScript(script), "id"));
      int expectedCount = (keyCount + BATCH_SIZE - 1) / BATCH_SIZE;
      if (api.getRequests().size() != expectedCount) {
        throw new IllegalStateException(measured.name() + ", expected " + expectedCount);
      }
      context.report().addCompletion(measured);
    }
  }

  /**
   * Expects the ids below {@code rowCount}, and appends the last run's request count to the name.
   */
  static Timing measureRead(
      BenchmarkContext context, MockApi api, String name, int rowCount, Supplier<Dataset<Row>> read)
      throws IOException {
    Checksum expected = Checksum.of(IntStream.range(0, rowCount).mapToObj(List::of));
    Timing measured =
        context
            .stopwatch()
            .measureMedian(
                name,
                expected,
                () -> {
                  api.clearRequests();
                  return read.get();
                });
    return new Timing(name + ": " + api.getRequests().size() + " requests", measured.seconds());
  }
}
