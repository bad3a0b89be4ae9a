package io.github.sparkrsd.read;

import io.github.sparkrsd.runtime.common.util.Threads;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Holds the plan for the latest key. Planning sends requests, so it runs outside the monitor. */
final class PlanCache<T> {
  private @Nullable Object key;
  private CompletableFuture<T> plan = new CompletableFuture<>();

  /** Concurrent callers share one run of {@code planner}. A failure is not cached. */
  T getOrPlan(Object requestedKey, Supplier<T> planner) {
    CompletableFuture<T> result;
    boolean isOwner;
    synchronized (this) {
      isOwner = !requestedKey.equals(key) || plan.isCompletedExceptionally();
      if (isOwner) {
        key = requestedKey;
        plan = new CompletableFuture<>();
      }
      result = plan;
    }
    if (!isOwner) {
      return Threads.awaitResult(result);
    }
    try {
      T planned = planner.get();
      result.complete(planned);
      return planned;
    } catch (Throwable e) { // Spark throws checked exceptions that it does not declare.
      result.completeExceptionally(e);
      throw e;
    }
  }

  /** Null until planning has succeeded. */
  synchronized @Nullable T getIfPlanned() {
    return plan.isDone() && !plan.isCompletedExceptionally() ? plan.join() : null;
  }
}
