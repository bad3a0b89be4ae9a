package io.github.sparkrsd.runtime.format.extract;

import io.github.sparkrsd.runtime.common.io.Body;
import io.github.sparkrsd.runtime.data.vector.TextBatch;
import io.github.sparkrsd.runtime.format.Format;
import io.github.sparkrsd.runtime.format.ParseErrors;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Emits the rows of one document. A row that depends on an inexact name is emitted only when the
 * whole document is known to have no closer match; if it has one, parsing restarts.
 */
public final class DocumentExtraction {
  private final ExtractionPlan layout;
  private final FormatParser syntax;
  private final Body body;
  private final String keyPrefix;
  private final Consumer<TextBatch> consumer;

  /** The limit of each {@link MatchFilter}: scopes first, then fields. */
  private final int[] maxDistances;

  private @Nullable RowAssembler unverified;
  private @Nullable LookaheadSink lookahead;
  private long emittedRowCount;
  private long rowsToSkip;

  public DocumentExtraction(
      ExtractionPlan layout,
      FormatParser syntax,
      Body body,
      String keyPrefix,
      Consumer<TextBatch> consumer) {
    this.layout = layout;
    this.syntax = syntax;
    this.body = body;
    this.keyPrefix = keyPrefix;
    this.consumer = batch -> consumer.accept(layout.hiddenFields.finishBatch(batch));
    maxDistances = new int[layout.scopes.size() + layout.bindings.size()];
    Arrays.fill(maxDistances, Integer.MAX_VALUE);
  }

  public WalkResult extractRows() {
    while (true) {
      RowAssembler assembler = createAssembler(new BatchEmitter(this::emitBatch, this::readAhead));
      // A CSV header decides for all rows.
      unverified = layout.format == Format.CSV ? null : assembler;
      try {
        return parseBody(assembler);
      } catch (RestartSignal e) {
        // The rows emitted so far used no match that the new limit excludes.
        rowsToSkip = emittedRowCount;
      }
    }
  }

  private void emitBatch(TextBatch batch) {
    if (unverified != null && unverified.hasInexactMatch()) {
      readAhead();
    }
    int skipped = (int) Math.min(rowsToSkip, batch.rowCount());
    rowsToSkip -= skipped;
    emittedRowCount += batch.rowCount() - skipped;
    if (skipped == 0) {
      consumer.accept(batch);
    } else if (skipped < batch.rowCount()) {
      consumer.accept(batch.sliceRows(skipped, batch.rowCount()));
    }
  }

  private LookaheadSink readAhead() {
    if (lookahead == null) {
      LookaheadSink sink = new LookaheadSink();
      parseBody(createAssembler(sink));
      lookahead = sink;
    }
    return lookahead;
  }

  private RowAssembler createAssembler(SegmentSink sink) {
    byte[] borrowed = layout.format == Format.JSON ? body.getBytesIfInMemory() : null;
    return new RowAssembler(layout, borrowed, keyPrefix, sink, maxDistances);
  }

  private WalkResult parseBody(RowAssembler assembler) {
    try {
      syntax.walkBody(body, assembler);
    } catch (IOException e) {
      throw ParseErrors.createIoError(e);
    }
    if (unverified != null && assembler.lowerConflictingLimits(maxDistances)) {
      throw new RestartSignal();
    }
    unverified = null;
    return assembler.finishDocument();
  }

  private static final class RestartSignal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    RestartSignal() {
      super(null, null, false, false);
    }
  }
}
