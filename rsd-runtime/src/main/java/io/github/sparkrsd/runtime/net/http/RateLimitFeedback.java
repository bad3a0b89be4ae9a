package io.github.sparkrsd.runtime.net.http;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What an attempt tells the rate limiter about the server's limits.
 *
 * @param waitMillis the delay that a rejecting server requested, or -1
 */
public record RateLimitFeedback(Status status, long waitMillis, @Nullable Quota quota)
    implements Serializable {
  /** The attempt failed, or was never made. */
  public static final RateLimitFeedback UNKNOWN = new RateLimitFeedback(Status.UNKNOWN, -1, null);

  /** Whether the server's rate limit accepted the request. */
  public enum Status {
    ACCEPTED,
    REJECTED,
    UNKNOWN
  }

  /** The number of requests left in the server's quota, and the time until it resets. */
  public record Quota(int remaining, long resetMillis) implements Serializable {}
}
