package io.github.sparkrsd.runtime.format.extract;

import io.github.sparkrsd.runtime.data.vector.TextBatch;
import io.github.sparkrsd.runtime.data.vector.TextColumn;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Emits rows to the consumer. Rows that depend on a later value are buffered; when the buffer
 * exceeds its limit, a lookahead parse finds that value.
 */
final class BatchEmitter implements SegmentSink {
  private static final long MAX_PENDING_BYTES = 32 << 20;

  private final Consumer<TextBatch> consumer;
  private final Supplier<LookaheadSink> readAhead;
  private final Deque<Segment> pending = new ArrayDeque<>(2);
  private long pendingBytes;
  private @Nullable LookaheadSink lookahead;

  BatchEmitter(Consumer<TextBatch> consumer, Supplier<LookaheadSink> readAhead) {
    this.consumer = consumer;
    this.readAhead = readAhead;
  }

  @Override
  public void acceptSegment(Segment segment, long bytes, List<ScopeState> unfinished) {
    if (pending.isEmpty() && unfinished.isEmpty()) {
      emitSegment(segment);
      return;
    }
    unfinished.forEach(each -> segment.tables[each.scope.id].pendingOccurrence = each.count);
    pending.add(segment);
    pendingBytes += bytes;
    if (lookahead == null && pendingBytes > MAX_PENDING_BYTES && !unfinished.isEmpty()) {
      lookahead = readAhead.get();
    }
    for (ScopeState each : unfinished) {
      if (lookahead != null) {
        fillPendingValues(each, lookahead.getValues(each));
      }
    }
    emitCompleteSegments();
  }

  @Override
  public void completeOccurrence(ScopeState occurrence) {
    if (!pending.isEmpty()) {
      fillPendingValues(occurrence, occurrence.getValues());
      emitCompleteSegments();
    }
  }

  private void fillPendingValues(ScopeState occurrence, List<TextColumn> values) {
    for (Segment segment : pending) {
      Segment.ScopeRows table = segment.tables[occurrence.scope.id];
      if (table.pendingOccurrence == occurrence.count) {
        for (int i = 0; i < values.size(); i++) {
          segment.columns[occurrence.cells[i].bindingIndex].setValue(
              table.count - 1, values.get(i));
        }
        table.pendingOccurrence = 0;
      }
    }
  }

  private void emitCompleteSegments() {
    while (!pending.isEmpty() && pending.element().isComplete()) {
      emitSegment(pending.remove());
    }
    if (pending.isEmpty()) {
      pendingBytes = 0;
    }
  }

  private void emitSegment(Segment segment) {

    segment.emitRows(consumer);
  }
}
