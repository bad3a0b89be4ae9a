package io.github.sparkrsd.write;

import io.github.sparkrsd.runtime.common.io.Counters.Counter;
import io.github.sparkrsd.runtime.write.RowResult;
import io.github.sparkrsd.runtime.write.RowResult.Status;
import io.github.sparkrsd.runtime.write.WritePlan;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;

/**
 * Assigns each batch of a write to one task attempt, and records exactly one result for each row. A
 * batch is assigned again only if its attempt ended and it has an idempotency key.
 */
final class WriteLedger {
  private static final RowResult LOST =
      RowResult.of(
          Status.UNKNOWN,
          "The task that was sending the row ended without a result. Set idempotencyHeader to have such rows sent again.");
  private static final RowResult UNSENT = RowResult.of(Status.UNSENT, null);

  /** The reply to a claim. */
  sealed interface Assignment extends Serializable {}

  /** The rows of one run of the write block. */
  record Batch(long index, List<byte[]> rows, String idempotencyKey, boolean isReassigned)
      implements Assignment {}

  enum NoBatch implements Assignment {
    /** Another attempt has batches in flight. Spark would kill it if this attempt succeeded. */
    WAIT,
    DONE
  }

  private record Claim(long attemptId, Batch batch) {}

  private final WritePlan plan;
  private final Iterator<byte[]> rows;
  private final IdempotencyKeys keys;
  private final ResultLog results;
  private final Map<Long, Claim> claimsByIndex = new HashMap<>();
  private final Queue<Batch> lostBatches = new ArrayDeque<>();
  private final Set<Long> endedAttemptIds = new HashSet<>();
  private final WriteMetrics metrics = new WriteMetrics();
  private long batchCount;
  private boolean finished;

  WriteLedger(WritePlan plan, Iterator<byte[]> rows, IdempotencyKeys keys, ResultLog results) {
    this.plan = plan;
    this.rows = rows;
    this.keys = keys;
    this.results = results;
  }

  synchronized Assignment claimBatch(long attemptId) {
    if (finished || endedAttemptIds.contains(attemptId)) {
      return NoBatch.DONE;
    }
    if (results.getFatalError() != null || (lostBatches.isEmpty() && !rows.hasNext())) {
      return claimsByIndex.values().stream().allMatch(claim -> claim.attemptId() == attemptId)
          ? NoBatch.DONE
          : NoBatch.WAIT;
    }
    Batch batch = lostBatches.isEmpty() ? readBatch() : lostBatches.remove();
    claimsByIndex.put(batch.index(), new Claim(attemptId, batch));
    return batch;
  }

  /** Records the results of a batch unless its attempt was declared ended, and claims the next. */
  synchronized Assignment completeBatch(
      long attemptId,
      long batchIndex,
      List<RowResult> batchResults,
      Map<Counter, Long> counterValues) {
    metrics.updateAttempt(attemptId, counterValues);
    Claim claim = claimsByIndex.get(batchIndex);
    if (claim != null && claim.attemptId() == attemptId) {
      claimsByIndex.remove(batchIndex);
      recordResults(claim.batch(), batchResults);
    }
    return claimBatch(attemptId);
  }

  synchronized void endAttempt(long attemptId) {
    endedAttemptIds.add(attemptId);
    for (Claim claim : List.copyOf(claimsByIndex.values())) {
      if (claim.attemptId() == attemptId) {
        Batch batch = claim.batch();
        claimsByIndex.remove(batch.index());
        if (plan.hasIdempotencyHeader()) {
          lostBatches.add(new Batch(batch.index(), batch.rows(), batch.idempotencyKey(), true));
        } else {
          recordLost(batch);
        }
      }
    }
  }

  /** Gives every remaining row its result, and returns the metrics of the write by name. */
  synchronized Map<String, Long> finishWrite() {
    finished = true;
    claimsByIndex.values().forEach(claim -> recordLost(claim.batch()));
    claimsByIndex.clear();
    lostBatches.forEach(this::recordLost);
    rows.forEachRemaining(row -> results.addResult(row, UNSENT));
    results.flushLines();
    return metrics.sumAmounts(results);
  }

  private Batch readBatch() {
    List<byte[]> batchRows = new ArrayList<>();
    while (batchRows.size() < plan.getBatchSize() && rows.hasNext()) {
      batchRows.add(rows.next());
    }
    return new Batch(batchCount++, batchRows, keys.createKey(batchRows), false);
  }

  private void recordLost(Batch batch) {
    recordResults(batch, Collections.nCopies(batch.rows().size(), LOST));
  }

  private void recordResults(Batch batch, List<RowResult> batchResults) {
    for (int i = 0; i < batch.rows().size(); i++) {
      RowResult result = batchResults.get(i);
      if (batch.isReassigned() && result.status() != Status.WRITTEN) {
        // The request of the earlier attempt may have taken effect.
        result = new RowResult(Status.UNKNOWN, result.httpStatus(), result.error(), null);
      }
      results.addResult(batch.rows().get(i), result);
    }
  }
}
