package io.github.sparkrsd.rpc;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.github.sparkrsd.runtime.net.ratelimit.LocalRateLimiter;

/**
 * The driver's rate limiters, one per origin and limits. They are weakly referenced: scans and
 * permit requests keep them reachable.
 */
final class OriginLimiters {
  static final OriginLimiters SHARED = new OriginLimiters();

  private record Key(String origin, LocalRateLimiter.Limits limits) {}

  private final Cache<Key, LocalRateLimiter> limiters =
      Caffeine.newBuilder().weakValues().executor(Runnable::run).build();

  /** For a scan's first request to {@code origin}. Scans that have ended do not delay it. */
  synchronized LocalRateLimiter getOrCreateLimiter(String origin, LocalRateLimiter.Limits limits) {
    LocalRateLimiter limiter =
        limiters.get(new Key(origin, limits), key -> new LocalRateLimiter(limits));
    limiter.resetFeedbackIfIdle();
    return limiter;
  }

  long countLimiters() {
    limiters.cleanUp();
    return limiters.estimatedSize();
  }
}
