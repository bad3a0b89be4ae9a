package io.github.sparkrsd.rpc;

import io.github.sparkrsd.runtime.net.http.RateLimitFeedback;
import io.github.sparkrsd.runtime.net.ratelimit.LocalRateLimiter;
import io.github.sparkrsd.runtime.net.ratelimit.RateLimiter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The permits of one scan. A request takes one from the scan's own limiter, which applies the
 * limits across origins, and then one from the limiter that all scans of its origin share. The
 * order is fixed, so there is no deadlock, and no scan can fill the shared queue.
 */
final class ScanLimiter {
  private static final int MAX_CACHED_ORIGINS = 256;

  private final OriginLimiters registry;
  private final LocalRateLimiter.Limits limits;
  private final RateLimiter scanLimiter;

  /** Counted here, since an origin's limiter also counts the requests of other scans. */
  private final AtomicLong acceptedCount = new AtomicLong();

  /** In order of last use. */
  private final Map<String, RateLimiter> originLimiters = new LinkedHashMap<>(4, 0.75f, true);

  ScanLimiter(OriginLimiters registry, LocalRateLimiter.Limits limits) {
    this.registry = registry;
    this.limits = limits;
    this.scanLimiter = new LocalRateLimiter(limits);
  }

  /** With a null {@code origin}, only the scan's own limiter applies. */
  RateLimiter.PermitRequest requestPermit(@Nullable String origin, RateLimiter.Priority priority) {
    RateLimiter.PermitRequest scanRequest = scanLimiter.requestPermit(priority);
    if (origin == null) {
      return scanRequest;
    }
    ChainedPermitRequest chainedRequest = new ChainedPermitRequest(scanRequest);
    var unused =
        scanRequest
            .getPermit()
            .thenAccept(
                permit ->
                    chainedRequest.attachOriginRequest(
                        permit, getOriginLimiter(origin).requestPermit(priority)));
    return chainedRequest;
  }

  private synchronized RateLimiter getOriginLimiter(String origin) {
    RateLimiter limiter =
        originLimiters.computeIfAbsent(origin, key -> registry.getOrCreateLimiter(key, limits));
    if (originLimiters.size() > MAX_CACHED_ORIGINS) {
      originLimiters.remove(originLimiters.keySet().iterator().next());
    }
    return limiter;
  }

  private final class ChainedPermitRequest implements RateLimiter.PermitRequest {
    private final RateLimiter.PermitRequest scanRequest;
    private final CompletableFuture<RateLimiter.Permit> granted = new CompletableFuture<>();
    private final CompletableFuture<RateLimitFeedback> released = new CompletableFuture<>();

    ChainedPermitRequest(RateLimiter.PermitRequest scanRequest) {
      this.scanRequest = scanRequest;
    }

    void attachOriginRequest(
        RateLimiter.Permit scanPermit, RateLimiter.PermitRequest originRequest) {
      var unusedRelease = released.thenAccept(originRequest::releasePermit);
      // Both limiters measure the same delay when the scan is alone.
      var unusedGrant =
          originRequest
              .getPermit()
              .thenAccept(
                  permit ->
                      granted.complete(
                          new RateLimiter.Permit(
                              acceptedCount.get(),
                              Math.max(permit.throttledMillis(), scanPermit.throttledMillis()))));
    }

    @Override
    public CompletableFuture<RateLimiter.Permit> getPermit() {
      return granted;
    }

    /** The origin's limiter gets the outcome first, so that a pause applies to the next request. */
    @Override
    public void releasePermit(RateLimitFeedback feedback) {
      if (!released.isDone() && feedback.status() == RateLimitFeedback.Status.ACCEPTED) {
        acceptedCount.incrementAndGet();
      }
      if (released.complete(feedback)) {
        scanRequest.releasePermit(RateLimitFeedback.UNKNOWN);
        granted.cancel(false);
      }
    }
  }
}
