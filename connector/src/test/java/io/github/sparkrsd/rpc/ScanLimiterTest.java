package io.github.sparkrsd.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.sparkrsd.runtime.net.http.RateLimitFeedback;
import io.github.sparkrsd.runtime.net.ratelimit.LocalRateLimiter;
import io.github.sparkrsd.runtime.net.ratelimit.RateLimiter;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ScanLimiterTest {
  private static final String ORIGIN = "https://a.example:443";
  private static final String OTHER_ORIGIN = "https://b.example:443";
  private static final LocalRateLimiter.Limits ONE_REQUEST = new LocalRateLimiter.Limits(1, 0);
  private static final RateLimitFeedback LONG_PAUSE =
      new RateLimitFeedback(
          RateLimitFeedback.Status.REJECTED, Duration.ofHours(1).toMillis(), null);

  private final OriginLimiters registry = new OriginLimiters();
  private final ScanLimiter firstScan = new ScanLimiter(registry, ONE_REQUEST);
  private final ScanLimiter secondScan = new ScanLimiter(registry, ONE_REQUEST);

  private static RateLimiter.PermitRequest requestPermit(ScanLimiter scan, String origin) {
    return scan.requestPermit(origin, RateLimiter.Priority.NORMAL);
  }

  @Test
  void sharesConcurrencyForEqualOriginAndLimitsOnly() {
    RateLimiter.PermitRequest running = requestPermit(firstScan, ORIGIN);
    RateLimiter.PermitRequest queued = requestPermit(secondScan, ORIGIN);
    assertThat(running.getPermit()).isCompleted();
    assertThat(queued.getPermit()).isNotDone();
    assertThat(requestPermit(new ScanLimiter(registry, ONE_REQUEST), OTHER_ORIGIN).getPermit())
        .isCompleted();
    assertThat(
            requestPermit(new ScanLimiter(registry, new LocalRateLimiter.Limits(2, 0)), ORIGIN)
                .getPermit())
        .isCompleted();

    running.releasePermit(RateLimitFeedback.UNKNOWN);
    assertThat(queued.getPermit()).isCompleted();
  }

  @Test
  void sharesTheRequestInterval() {
    LocalRateLimiter.Limits hourly = new LocalRateLimiter.Limits(16, Duration.ofHours(1).toNanos());
    RateLimiter.PermitRequest running = requestPermit(new ScanLimiter(registry, hourly), ORIGIN);
    RateLimiter.PermitRequest queued = requestPermit(new ScanLimiter(registry, hourly), ORIGIN);
    assertThat(queued.getPermit()).isNotDone();
    queued.releasePermit(RateLimitFeedback.UNKNOWN);
    running.releasePermit(RateLimitFeedback.UNKNOWN);
  }

  @Test
  void limitsOneScanAcrossOrigins() {
    RateLimiter.PermitRequest running = requestPermit(firstScan, ORIGIN);
    RateLimiter.PermitRequest queued = requestPermit(firstScan, OTHER_ORIGIN);
    assertThat(queued.getPermit()).isNotDone();
    running.releasePermit(RateLimitFeedback.UNKNOWN);
    assertThat(queued.getPermit()).isCompleted();
  }

  @Test
  void releasesEveryPermitOfACancelledScan() {
    RateLimiter.PermitRequest running = requestPermit(firstScan, ORIGIN);
    RateLimiter.PermitRequest queuedAtOrigin = requestPermit(secondScan, ORIGIN);
    RateLimiter.PermitRequest queuedAtScan = requestPermit(secondScan, ORIGIN);
    RateLimiter.PermitRequest survivor =
        requestPermit(new ScanLimiter(registry, ONE_REQUEST), ORIGIN);

    queuedAtScan.releasePermit(RateLimitFeedback.UNKNOWN);
    queuedAtOrigin.releasePermit(RateLimitFeedback.UNKNOWN);
    running.releasePermit(RateLimitFeedback.UNKNOWN);

    assertThat(queuedAtScan.getPermit()).isCancelled();
    assertThat(queuedAtOrigin.getPermit()).isCancelled();
    assertThat(survivor.getPermit()).isCompleted();
    survivor.releasePermit(RateLimitFeedback.UNKNOWN);
    assertThat(requestPermit(secondScan, ORIGIN).getPermit()).isCompleted();
  }

  @Test
  void appliesRetryAfterToRunningScansButNotToALaterScan() {
    RateLimiter.PermitRequest rejected = requestPermit(firstScan, ORIGIN);
    RateLimiter.PermitRequest queued = requestPermit(secondScan, ORIGIN);
    rejected.releasePermit(LONG_PAUSE);
    assertThat(queued.getPermit()).isNotDone();

    queued.releasePermit(RateLimitFeedback.UNKNOWN);
    assertThat(requestPermit(new ScanLimiter(registry, ONE_REQUEST), ORIGIN).getPermit())
        .isCompleted();
  }

  @Test
  void removesTheLimitersOfUnreachableScans() {
    requestPermit(firstScan, ORIGIN).releasePermit(RateLimitFeedback.UNKNOWN);
    requestPermit(new ScanLimiter(registry, ONE_REQUEST), OTHER_ORIGIN)
        .releasePermit(RateLimitFeedback.UNKNOWN);
    await("one limiter is collected")
        .atMost(Duration.ofSeconds(30))
        .until(
            () -> {
              System.gc();
              return registry.countLimiters() == 1;
            });
    assertThat(requestPermit(firstScan, ORIGIN).getPermit()).isCompleted();
  }

  @Test
  void countsAcceptedRequestsPerScan() {
    requestPermit(firstScan, ORIGIN)
        .releasePermit(new RateLimitFeedback(RateLimitFeedback.Status.ACCEPTED, -1, null));

    RateLimiter.PermitRequest otherScanRequest = requestPermit(secondScan, ORIGIN);
    assertThat(otherScanRequest.getPermit().join().acceptedCount()).isZero();
    otherScanRequest.releasePermit(RateLimitFeedback.UNKNOWN);

    RateLimiter.PermitRequest otherOriginRequest = requestPermit(firstScan, OTHER_ORIGIN);
    assertThat(otherOriginRequest.getPermit().join().acceptedCount()).isOne();
    otherOriginRequest.releasePermit(RateLimitFeedback.UNKNOWN);
  }
}
