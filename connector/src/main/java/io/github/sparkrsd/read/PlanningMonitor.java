package io.github.sparkrsd.read;

import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.common.io.Counters;
import io.github.sparkrsd.runtime.common.io.Counters.Counter;
import io.github.sparkrsd.runtime.common.util.Threads;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Logs the progress of slow planning and makes it cancellable. Spark can only cancel jobs, so an
 * idle placeholder job runs in the same job group during planning.
 */
final class PlanningMonitor {
  private static final Logger LOG = LoggerFactory.getLogger(PlanningMonitor.class);
  private static final Duration START_DELAY = Duration.ofSeconds(3);
  private static final Duration REPORT_INTERVAL = Duration.ofSeconds(10);
  private static final long IDLE_POLL_MILLIS = 20;

  private final SparkContext spark;
  private final String table;
  private final Counters counters;
  private final long startNanos = System.nanoTime();
  private final Thread planningThread = Thread.currentThread();
  private boolean finished;
  private boolean cancelled;

  private PlanningMonitor(SparkContext spark, String table, Counters counters) {
    this.spark = spark;
    this.table = table;
    this.counters = counters;
  }

  static <T> T runMonitored(
      SparkContext spark, String table, Counters counters, Supplier<T> planning) {
    PlanningMonitor watch = new PlanningMonitor(spark, table, counters);
    // A new thread, as it has to inherit the caller's job group and tags.
    Thread monitorThread =
        Threads.createChildThread("rsd-planning-monitor", watch::monitorPlanning);
    monitorThread.start();
    try {
      return planning.get();
    } finally {
      monitorThread.interrupt();
      watch.finishPlanning();
    }
  }

  private void monitorPlanning() {
    Future<Void> placeholderJob = null;
    try {
      Thread.sleep(START_DELAY.toMillis());
      spark.setJobDescription("Planning " + table + " (idle; cancelled when planning ends)");
      placeholderJob =
          new JavaSparkContext(spark)
              .parallelize(List.of(0), 1)
              .foreachAsync(none -> sleepUntilKilled());
      reportUntilDone(placeholderJob);
    } catch (InterruptedException e) {
      if (placeholderJob != null) {
        placeholderJob.cancel(false);
      }
    } catch (ExecutionException e) {
      // Executor loss also fails the job, and must not stop planning. Spark 3.5 has no exception
      // type or error class for a cancelled job, so the message is matched.
      if (String.valueOf(e.getCause()).contains("cancelled")) {
        cancelPlanning();
      }
    }
  }

  private void reportUntilDone(Future<Void> placeholderJob)
      throws InterruptedException, ExecutionException {
    while (true) {
      try {
        placeholderJob.get(REPORT_INTERVAL.toSeconds(), TimeUnit.SECONDS);
        return;
      } catch (TimeoutException e) {
        // WARN, because shells and notebooks hide lower levels.
        LOG.warn(
            "Still planning {}: {} requests and {} KB in {} s",
            table,
            counters.getValue(Counter.REQUESTS),
            counters.getValue(Counter.BYTES) / 1024,
            Duration.ofNanos(System.nanoTime() - startNanos).toSeconds());
      }
    }
  }

  private static void sleepUntilKilled() throws InterruptedException {
    while (true) {
      TaskContext.get().killTaskIfInterrupted();
      Thread.sleep(IDLE_POLL_MILLIS);
    }
  }

  private synchronized void cancelPlanning() {
    if (!finished) {
      cancelled = true;
      planningThread.interrupt();
    }
  }

  private synchronized void finishPlanning() {
    finished = true;
    if (cancelled) {
      Thread.interrupted();
      throw RsdException.ofCancellation();
    }
  }
}
