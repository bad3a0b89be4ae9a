package io.github.sparkrsd.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.common.io.Body;
import io.github.sparkrsd.runtime.common.io.LocalFiles;
import io.github.sparkrsd.runtime.net.http.Response;
import io.github.sparkrsd.runtime.net.http.ResponseCache;
import io.github.sparkrsd.runtime.net.ratelimit.LocalRateLimiter;
import io.github.sparkrsd.runtime.net.ratelimit.RateLimiter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DriverStateTest {
  private static final Response PAGE =
      new Response(200, "url", List.of(), Body.of(new byte[100_000]));

  @Test
  void releasesPermitsOfALostExecutorAndRejectsItsRequests() {
    RateLimiter limiter = new LocalRateLimiter(Settings.of(Map.of("maxConcurrency", "1")));
    RemotePermits permits = new RemotePermits();
    Function<String, CompletableFuture<RateLimiter.Permit>> acquirePermit =
        executor ->
            permits.acquirePermit(
                new Message.AcquirePermit(
                    1, executor, UUID.randomUUID(), null, RateLimiter.Priority.NORMAL),
                limiter);
    assertThat(acquirePermit.apply("lost")).isCompleted();
    assertThat(acquirePermit.apply("lost")).isNotDone();
    CompletableFuture<RateLimiter.Permit> survivor = acquirePermit.apply("survivor");
    assertThat(survivor).isNotDone();

    permits.releaseExecutorPermits("lost");

    assertThat(survivor).isCompleted();
    assertThat(acquirePermit.apply("lost")).isCompletedExceptionally();
  }

  @Test
  void removesAnUnreachableScan() {
    ScanState reachable = new ScanState(Settings.NONE, new LocalFiles());
    long reachableId = ScanRegistry.registerScan(reachable);
    long unreachableId = ScanRegistry.registerScan(new ScanState(Settings.NONE, new LocalFiles()));

    await("the scan is collected")
        .atMost(Duration.ofSeconds(30))
        .until(
            () -> {
              System.gc();
              return ScanRegistry.findScan(unreachableId) == null;
            });
    assertThat(ScanRegistry.findScan(reachableId)).isSameAs(reachable);
  }

  @Test
  void returnsACachedResponseOnceAndOnlyToItsScan() {
    DriverResponseCache cache = new DriverResponseCache(1 << 20, Duration.ofHours(1));
    ResponseCache first = cache.createScanView();
    ResponseCache second = cache.createScanView();
    first.putResponse("a", PAGE);

    assertThat(second.takeResponse("a")).isNull();
    assertThat(first.takeResponse("a")).isSameAs(PAGE);
    assertThat(first.takeResponse("a")).isNull();
  }

  @Test
  void boundsTheCachedBytesOfAllScans() {
    DriverResponseCache cache = new DriverResponseCache(250_000, Duration.ofHours(1));
    List<ResponseCache> scans = Stream.generate(cache::createScanView).limit(3).toList();
    scans.forEach(scan -> scan.putResponse("a", PAGE));

    assertThat(scans.stream().map(scan -> scan.takeResponse("a")).filter(Objects::nonNull))
        .hasSize(2);
  }

  @Test
  void doesNotReturnAnExpiredResponse() {
    ResponseCache responses = new DriverResponseCache(1 << 20, Duration.ZERO).createScanView();
    responses.putResponse("a", PAGE);

    assertThat(responses.takeResponse("a")).isNull();
  }
}
