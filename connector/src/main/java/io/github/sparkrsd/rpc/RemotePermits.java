package io.github.sparkrsd.rpc;

import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.net.http.RateLimitFeedback;
import io.github.sparkrsd.runtime.net.ratelimit.RateLimiter;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** Tracks the permits leased to executors, so that those of a lost executor are released. */
final class RemotePermits {
  private record Lease(String executor, RateLimiter.PermitRequest permitRequest) {}

  private final Map<UUID, Lease> leases = new HashMap<>();

  /** A message may arrive after its executor was lost, and must not acquire a permit. */
  private final Set<String> lostExecutors = new HashSet<>();

  // Limiters are called outside the monitor, since a grant sends its reply on the calling thread.

  CompletableFuture<RateLimiter.Permit> acquirePermit(
      Message.AcquirePermit message, RateLimiter limiter) {
    RateLimiter.PermitRequest permitRequest = limiter.requestPermit(message.priority());
    synchronized (this) {
      if (!lostExecutors.contains(message.executorId())) {
        leases.put(message.requestId(), new Lease(message.executorId(), permitRequest));
        return permitRequest.getPermit();
      }
    }
    permitRequest.releasePermit(RateLimitFeedback.UNKNOWN);
    return CompletableFuture.failedFuture(RsdException.ofCancellation());
  }

  void releasePermit(Message.ReleasePermit message) {
    Lease lease;
    synchronized (this) {
      lease = leases.remove(message.requestId());
    }
    if (lease != null) {
      lease.permitRequest().releasePermit(message.feedback());
    }
  }

  void releaseExecutorPermits(String executor) {
    List<Lease> lostLeases;
    synchronized (this) {
      lostExecutors.add(executor);
      lostLeases =
          leases.values().stream().filter(lease -> lease.executor().equals(executor)).toList();
      leases.values().removeIf(lease -> lease.executor().equals(executor));
    }
    lostLeases.forEach(lease -> lease.permitRequest().releasePermit(RateLimitFeedback.UNKNOWN));
  }
}
