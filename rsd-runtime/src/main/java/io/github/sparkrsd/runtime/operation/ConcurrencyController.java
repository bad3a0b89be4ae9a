package io.github.sparkrsd.runtime.operation;

import io.github.sparkrsd.runtime.pushdown.ScanSpec;

/**
 * Controls the concurrency of one task. Limits unused speculative requests to {@code credit} plus 1
 * per 11 used responses. With a row limit, concurrency follows the estimated number of remaining
 * requests.
 */
public final class ConcurrencyController {
  /** The number of used responses that allows one more unused speculative request. */
  private static final int RESPONSES_PER_CREDIT = 11;

  private static final ThreadLocal<ParseMemory> PARSE_MEMORY = new ThreadLocal<>();

  private final int maxInFlightCount;
  private final int credit;
  private long rowLimit;
  private long usedResponseCount;
  private long producedRowCount;
  private long unusedSpeculativeCount;
  private int prefetchCount;
  private int activeIterationCount;

  /** {@code credit} is the initial limit on unused speculative requests. */
  public ConcurrencyController(int maxConcurrency, int credit, long rowLimit) {
    // Above the rate limiter's concurrency, so that no permit is idle while threads process rows.
    this.maxInFlightCount = maxConcurrency + (maxConcurrency + 1) / 2;
    this.credit = credit;
    this.rowLimit = rowLimit;
  }

  /** Runs {@code work} with its calls of {@link #reserveParseMemory} going to {@code memory}. */
  public void runWithParseMemory(ParseMemory memory, Runnable work) {
    PARSE_MEMORY.set(memory);
    try {
      work.run();
    } finally {
      PARSE_MEMORY.remove();
    }
  }

  /**
   * Call this before parsing a body, while holding no lock or semaphore, and close the result once
   * the body's rows are emitted. Only threads that run the script block here: the reader may be
   * waiting for any other thread, so blocking that could deadlock.
   */
  public ParseMemory.Reservation reserveParseMemory(long bodyBytes) {
    ParseMemory memory = PARSE_MEMORY.get();
    return memory == null ? ParseMemory.Reservation.NONE : memory.reserveBytes(bodyBytes);
  }

  public synchronized int getConcurrency() {
    if (rowLimit == ScanSpec.NO_LIMIT) {
      return maxInFlightCount;
    }
    double estimatedRequestCount =
        producedRowCount == 0
            ? usedResponseCount / 2.0
            : Math.ceil(
                (double) (rowLimit - producedRowCount) * usedResponseCount / producedRowCount);
    return (int)
        Math.max(
            1,
            Math.min(
                estimatedRequestCount, (double) Math.min(usedResponseCount, maxInFlightCount)));
  }

  /** Tries to reserve a slot for a request that is sent before the script needs it. */
  public synchronized boolean tryAcquirePrefetchSlot(boolean speculative) {
    boolean hasCapacity =
        speculative
            ? activeIterationCount + prefetchCount + 1 < getConcurrency()
                && unusedSpeculativeCount < credit + usedResponseCount / RESPONSES_PER_CREDIT
            : prefetchCount + 1 < getConcurrency();
    if (hasCapacity) {
      prefetchCount++;
      unusedSpeculativeCount += speculative ? 1 : 0;
    }
    return hasCapacity;
  }

  public synchronized void releasePrefetchSlot(boolean speculationUsed) {
    prefetchCount--;
    unusedSpeculativeCount -= speculationUsed ? 1 : 0;
  }

  public synchronized void recordUsedResponse() {
    usedResponseCount++;
  }

  public synchronized void recordProducedRows(int count) {
    producedRowCount += count;
  }

  /** Doubles the row limit if the reader requests more rows after reaching it. */
  public synchronized void raiseRowLimit(long consumedRowCount) {
    rowLimit = consumedRowCount < rowLimit ? rowLimit : 2 * consumedRowCount + 1;
  }

  public synchronized boolean hasEnoughRows() {
    return producedRowCount >= rowLimit;
  }

  /** Adjusts the count of active iterations, excluding those blocked on others or on Spark. */
  public synchronized void addActiveIterations(int delta) {
    activeIterationCount += delta;
  }

  public synchronized long getSharePerIteration(long bytes) {
    return bytes / Math.max(1, activeIterationCount);
  }

  public synchronized boolean hasConcurrentIterations() {
    return activeIterationCount > 1;
  }

  public synchronized boolean canStartIteration() {
    return activeIterationCount < getConcurrency();
  }
}
