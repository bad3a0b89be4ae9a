package io.github.sparkrsd.runtime.net.ratelimit;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.github.sparkrsd.runtime.net.http.RateLimitFeedback;
import io.github.sparkrsd.runtime.net.http.RateLimitHeaders;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Decides when the next request may start, from the user's limits and the server's responses. Times
 * are nanoseconds since its rate limiter was created. Not thread-safe.
 */
final class Throttle {
  /** The start time of a request that must wait until a permit is released. */
  static final long AFTER_NEXT_RELEASE = Long.MAX_VALUE;

  /** Each concurrency increase may cause one rejection, so under 10% of requests are rejected. */
  private static final int RESPONSES_PER_INCREASE = 16;

  /** The pauses of five retries add up to more than a one-minute quota window. */
  private static final long[] PAUSE_MILLIS = {250, 1000, 3000, 12_000, 50_000};

  // The spacing converges where about 1 request in 16 is rejected.
  private static final double SPACING_GROWTH = 1.4;
  private static final double SPACING_DECAY = 0.98;
  private static final long INITIAL_SPACING_NANOS = MILLISECONDS.toNanos(10);
  private static final long MAX_SPACING_NANOS = MILLISECONDS.toNanos(250);
  private static final long MIN_SPACING_NANOS = MILLISECONDS.toNanos(2);
  private static final int RECENT_RESPONSE_COUNT = 32;

  private final int maxConcurrency;
  private final long intervalNanos;
  private int concurrency;
  private long adaptiveSpacingNanos;
  private long nextStart;
  private long pausedUntil;
  private long acceptedCount;
  private long acceptedSinceRejection = RECENT_RESPONSE_COUNT;
  private int consecutivePauseCount;
  private int quota = Integer.MAX_VALUE;
  private long quotaEnd;
  private long quotaUpdatedAt;

  Throttle(int maxConcurrency, long interval) {
    this.maxConcurrency = maxConcurrency;
    this.concurrency = maxConcurrency;
    this.intervalNanos = interval;
  }

  /** A throttle with only the user's limits, which still spaces the next start from the last. */
  Throttle withoutFeedback() {
    Throttle reset = new Throttle(maxConcurrency, intervalNanos);
    reset.nextStart = nextStart;
    reset.acceptedCount = acceptedCount;
    return reset;
  }

  long getAcceptedCount() {
    return acceptedCount;
  }

  long getEarliestStart(int inFlight, long now) {
    // After the quota window ends, a single request is sent to obtain the next quota.
    boolean overQuota = inFlight >= quota;
    if (inFlight >= concurrency || (overQuota && inFlight > 0 && now >= quotaEnd)) {
      return AFTER_NEXT_RELEASE;
    }
    return Math.max(Math.max(nextStart, pausedUntil), overQuota ? quotaEnd : 0);
  }

  void recordStart(long now) {
    long spacing = Math.max(intervalNanos, adaptiveSpacingNanos);
    // A timer that fires a little late must not lower the rate, nor idle time allow a burst.
    nextStart = (nextStart > 0 && now - nextStart < spacing / 4 ? nextStart : now) + spacing;
  }

  void recordEnd(RateLimitFeedback outcome, long startedAt, int stillInFlight, long now) {
    if (outcome.status() == RateLimitFeedback.Status.UNKNOWN) {
      return;
    }
    updateQuota(outcome.quota(), startedAt, now);
    if (outcome.status() == RateLimitFeedback.Status.ACCEPTED) {
      increaseRate();
    } else {
      decreaseRate(stillInFlight);
      schedulePause(outcome.waitMillis(), stillInFlight, now);
    }
  }

  private void increaseRate() {
    acceptedCount++;
    consecutivePauseCount = 0;
    adaptiveSpacingNanos =
        adaptiveSpacingNanos < MIN_SPACING_NANOS
            ? 0
            : (long) (adaptiveSpacingNanos * SPACING_DECAY);
    if (++acceptedSinceRejection % RESPONSES_PER_INCREASE == 0 && concurrency < maxConcurrency) {
      concurrency++;
    }
  }

  /**
   * Lowers the concurrency to {@code stillInFlight}; if that is 0, increases the request spacing.
   */
  private void decreaseRate(int stillInFlight) {
    concurrency = Math.max(1, Math.min(concurrency, stillInFlight));
    if (stillInFlight == 0 && acceptedSinceRejection < RECENT_RESPONSE_COUNT) {
      adaptiveSpacingNanos =
          Math.min(
              MAX_SPACING_NANOS,
              Math.max(INITIAL_SPACING_NANOS, (long) (adaptiveSpacingNanos * SPACING_GROWTH)));
    }
    acceptedSinceRejection = 0;
  }

  private void schedulePause(long requestedMillis, int stillInFlight, long now) {
    if (requestedMillis > RateLimitHeaders.MAX_WAIT_MILLIS) {
      return;
    }
    long pause = MILLISECONDS.toNanos(Math.max(0, requestedMillis));
    if (pause == 0 && stillInFlight == 0) {
      int step =
          Math.min(consecutivePauseCount++, requestedMillis == 0 ? 1 : PAUSE_MILLIS.length - 1);
      pause =
          step == 0 && adaptiveSpacingNanos > 0
              ? 2 * adaptiveSpacingNanos
              : MILLISECONDS.toNanos(PAUSE_MILLIS[step]);
    }
    long jitter = ThreadLocalRandom.current().nextLong(1 + Math.min(pause / 10, MAX_SPACING_NANOS));
    pausedUntil = Math.max(pausedUntil, now + pause + jitter);
  }

  private void updateQuota(RateLimitFeedback.@Nullable Quota reported, long startedAt, long now) {
    boolean usable = reported != null && reported.resetMillis() <= RateLimitHeaders.MAX_WAIT_MILLIS;
    int remaining = reported != null && usable ? reported.remaining() : Integer.MAX_VALUE;
    // Responses arrive out of order, so a higher quota is accepted only from a later request.
    if (remaining < quota || startedAt >= quotaUpdatedAt) {
      quota = remaining;
      quotaEnd =
          reported != null && usable ? now + MILLISECONDS.toNanos(reported.resetMillis()) : 0;
      quotaUpdatedAt = now;
    }
  }
}
