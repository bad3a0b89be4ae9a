package io.github.sparkrsd.runtime.net.ratelimit;

import io.github.sparkrsd.runtime.common.config.ReadOptions;
import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.common.util.Threads;
import io.github.sparkrsd.runtime.net.http.HttpOptions;
import io.github.sparkrsd.runtime.net.http.RateLimitFeedback;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A rate limiter in this JVM, with a FIFO queue. It never blocks a thread. */
public final class LocalRateLimiter implements RateLimiter {
  private static final Logger LOG = LoggerFactory.getLogger(LocalRateLimiter.class);
  private static final long MIN_LOGGED_WAIT_NANOS = TimeUnit.SECONDS.toNanos(10);
  private static final ScheduledThreadPoolExecutor TIMER = Threads.createTimer("rsd-rate-limiter");
  private static final long UNSET = -1;

  private final long createdAtNanos = System.nanoTime();
  private Throttle throttle;
  private final Deque<QueueEntry> queue = new ArrayDeque<>();
  private int inFlight;
  private long throttledSince = UNSET;
  private @Nullable ScheduledFuture<?> scheduledDispatch;
  private long scheduledDispatchAt = UNSET;
  private long loggedUntil;

  /** The user's limits: the requests in flight, and the time between two starts. */
  public record Limits(int maxConcurrency, long intervalNanos) {
    public static Limits of(Settings settings) {
      return new Limits(
          settings.getValue(ReadOptions.MAX_CONCURRENCY),
          settings
              .findValue(HttpOptions.REQUESTS_PER_SECOND)
              .map(rate -> (long) (1e9 / rate))
              .orElse(0L));
    }
  }

  public LocalRateLimiter(Settings settings) {
    this(Limits.of(settings));
  }

  public LocalRateLimiter(Limits limits) {
    throttle = new Throttle(limits.maxConcurrency(), limits.intervalNanos());
  }

  /** If no request is queued or in flight, drops the pauses and quotas that responses imposed. */
  public synchronized void resetFeedbackIfIdle() {
    if (queue.isEmpty() && inFlight == 0) {
      throttle = throttle.withoutFeedback();
    }
  }

  @Override
  public PermitRequest requestPermit(Priority priority) {
    QueueEntry entry = new QueueEntry();
    synchronized (this) {
      if (priority == Priority.HIGH) {
        queue.addFirst(entry);
      } else {
        queue.addLast(entry);
      }
    }
    dispatchPermits();
    return entry;
  }

  /** Completes permits outside the lock, since completion runs the requester's callbacks. */
  private void dispatchPermits() {
    for (Runnable grant = pollGrantAction(); grant != null; grant = pollGrantAction()) {
      grant.run();
    }
  }

  private synchronized @Nullable Runnable pollGrantAction() {
    long now = getElapsedNanos();
    long start =
        queue.isEmpty() ? Throttle.AFTER_NEXT_RELEASE : throttle.getEarliestStart(inFlight, now);
    if (start > now) {
      scheduleDispatch(start, now);
      return null;
    }
    QueueEntry entry = queue.removeFirst();
    entry.startedAt = now;
    inFlight++;
    throttle.recordStart(now);
    long throttledMillis = throttledSince == UNSET ? 0 : Math.round((now - throttledSince) / 1e6);
    throttledSince = UNSET;
    Permit grant = new Permit(throttle.getAcceptedCount(), throttledMillis);
    return () -> entry.granted.complete(grant);
  }

  private void scheduleDispatch(long start, long now) {
    if (queue.isEmpty()) {
      throttledSince = UNSET;
    }
    if (start == scheduledDispatchAt) {
      return;
    }
    if (scheduledDispatch != null) {
      scheduledDispatch.cancel(false);
      scheduledDispatch = null;
    }
    scheduledDispatchAt = start;
    if (start == Throttle.AFTER_NEXT_RELEASE) {
      return;
    }
    scheduledDispatch = TIMER.schedule(this::dispatchPermits, start - now, TimeUnit.NANOSECONDS);
    if (throttledSince == UNSET) {
      throttledSince = now;
    }
    if (start - Math.max(now, loggedUntil) >= MIN_LOGGED_WAIT_NANOS) {
      loggedUntil = start;
      LOG.warn(
          "Waiting {} s for the rate limit before the next request.",
          TimeUnit.NANOSECONDS.toSeconds(start - now));
    }
  }

  private long getElapsedNanos() {
    return System.nanoTime() - createdAtNanos;
  }

  private final class QueueEntry implements PermitRequest {
    final CompletableFuture<Permit> granted = new CompletableFuture<>();
    long startedAt = UNSET;
    private boolean released;

    @Override
    public CompletableFuture<Permit> getPermit() {
      return granted;
    }

    @Override
    public void releasePermit(RateLimitFeedback outcome) {
      synchronized (LocalRateLimiter.this) {
        if (released) {
          return;
        }
        released = true;
        if (startedAt == UNSET) {
          queue.remove(this);
        } else {
          throttle.recordEnd(outcome, startedAt, --inFlight, getElapsedNanos());
        }
      }
      granted.cancel(false);
      dispatchPermits();
    }
  }
}
