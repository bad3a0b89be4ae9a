package io.github.sparkrsd.read;

import io.github.sparkrsd.runtime.common.util.Threads;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.spark.TaskContext;
import org.jspecify.annotations.Nullable;

/** Interrupts a killed task that waits for rows. By default Spark only sets a flag. */
final class TaskKillMonitor {
  private static final long POLL_MILLIS = 100;
  private static final ScheduledExecutorService TIMER =
      Threads.createTimer("rsd-task-kill-monitor");

  private final TaskContext task;
  private final Future<?> polling;
  private @Nullable Thread waitingThread;

  TaskKillMonitor(TaskContext task) {
    this.task = task;
    this.polling =
        TIMER.scheduleWithFixedDelay(
            this::interruptIfKilled, POLL_MILLIS, POLL_MILLIS, TimeUnit.MILLISECONDS);
  }

  synchronized void beginWait() {
    waitingThread = Thread.currentThread();
  }

  /** Ends a killed task the way that Spark expects, so that it does not count as a failure. */
  synchronized void endWait() {
    waitingThread = null;
    if (task.isInterrupted()) {
      Thread.interrupted();
      task.killTaskIfInterrupted();
    }
  }

  void stopPolling() {
    polling.cancel(false);
  }

  private synchronized void interruptIfKilled() {
    if (waitingThread != null && task.isInterrupted()) {
      waitingThread.interrupt();
    }
  }
}
