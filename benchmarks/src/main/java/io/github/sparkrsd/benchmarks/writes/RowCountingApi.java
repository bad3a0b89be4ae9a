package io.github.sparkrsd.benchmarks.writes;

import io.github.sparkrsd.testing.MockApi;
import io.github.sparkrsd.testing.Request;
import io.github.sparkrsd.testing.Response;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Counts how often each row number is created. */
final class RowCountingApi implements AutoCloseable {
  private static final Pattern NUMBER = Pattern.compile("\"number\":\\s*(\\d+)");

  private final MockApi api;
  private final AtomicIntegerArray creationCounts;
  private int peakConcurrency;

  RowCountingApi(int rowCount, Duration latency) {
    api = new MockApi().withLatency(latency);
    creationCounts = new AtomicIntegerArray(rowCount);
  }

  /** Returns the URL at which {@code handler} serves. */
  String serveRows(MockApi.Handler handler) {
    api.onPath(
        "/rows",
        request -> {
          discardRequestLog();
          return handler.handleRequest(request);
        });
    return api.getUrl("/rows");
  }

  /** The log would hold every body in the driver's heap. */
  private synchronized void discardRequestLog() {
    peakConcurrency = Math.max(peakConcurrency, api.getPeakConcurrency());
    api.clearRequests();
  }

  Response createRows(Request request) {
    NUMBER
        .matcher(request.body())
        .results()
        .forEach(match -> creationCounts.incrementAndGet(Integer.parseInt(match.group(1))));
    return Response.ofStatus(204);
  }

  int getCreationCount(int number) {
    return creationCounts.get(number);
  }

  IntStream streamCreationCounts() {
    return IntStream.range(0, creationCounts.length()).map(creationCounts::get);
  }

  synchronized int getPeakConcurrency() {
    return peakConcurrency;
  }

  @Override
  public void close() {
    api.close();
  }
}
