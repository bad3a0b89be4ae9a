package io.github.sparkrsd.runtime.net.ratelimit;

import io.github.sparkrsd.runtime.net.http.RateLimitFeedback;
import java.io.Serializable;
import java.util.concurrent.CompletableFuture;
import okhttp3.HttpUrl;

/** Issues one permit for each HTTP attempt. */
public interface RateLimiter {
  /** Whether a request joins the tail or the head of the queue. */
  enum Priority {
    NORMAL,
    /** For a retry, which has queued once and whose rows others may be waiting for. */
    HIGH
  }

  /** A queued request for a permit. */
  interface PermitRequest {
    CompletableFuture<Permit> getPermit();

    /** Releases the permit, or removes the request from the queue. Later calls have no effect. */
    void releasePermit(RateLimitFeedback outcome);
  }

  /**
   * A permit.
   *
   * @param acceptedCount how many requests of the scan the server has accepted so far
   * @param throttledMillis how long a rate limit delayed the queue before this permit
   */
  record Permit(long acceptedCount, long throttledMillis) implements Serializable {}

  PermitRequest requestPermit(Priority priority);

  /** The rate limiter for a request to {@code url}, which other scans of its origin may share. */
  default RateLimiter forOrigin(HttpUrl url) {
    return this;
  }
}
