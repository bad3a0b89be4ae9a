package io.github.sparkrsd.runtime.execution.plan;

import io.github.sparkrsd.runtime.execution.interpreter.Iteration;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Serializes the iterations of one loop into blocks, and spills those past a heap limit. */
final class IterationWriter {
  static final int MAX_INLINE_BYTES = 8 << 20;
  private static final int MAX_BLOCK_BYTES = 256 << 10;

  /** Tasks get whole blocks, so a block is at most this fraction of one task's iterations. */
  private static final int MIN_BLOCKS_PER_TASK = 32;

  private final SpillFile spill;
  private final int taskCount;
  private final List<IterationBlock> blocks = new ArrayList<>();
  private final ByteArrayOutputStream buffer = new ByteArrayOutputStream();
  private @Nullable ObjectOutputStream encoder;
  private int bufferedCount;
  private int iterationCount;
  private long totalBytes;

  IterationWriter(SpillFile spill, int taskCount) {
    this.spill = spill;
    this.taskCount = taskCount;
  }

  int getIterationCount() {
    return iterationCount;
  }

  void writeIteration(Iteration iteration) {
    try {
      if (encoder == null) {
        encoder = new ObjectOutputStream(buffer);
      }
      encoder.writeObject(iteration);
      encoder.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    iterationCount++;
    if (++bufferedCount > iterationCount / taskCount / MIN_BLOCKS_PER_TASK
        || buffer.size() >= MAX_BLOCK_BYTES) {
      finishBlock();
    }
  }

  /** The block at {@code index}, which may end early to include the latest iterations; or null. */
  @Nullable IterationBlock findBlock(int index) {
    if (index == blocks.size()) {
      finishBlock();
    }
    return index < blocks.size() ? blocks.get(index) : null;
  }

  /** Ends the loop, and returns its blocks in consecutive groups of about equal iteration count. */
  List<List<IterationBlock>> finishGroups() {
    finishBlock();
    List<Integer> groupEnds = new ArrayList<>();
    Planner.splitRange(iterationCount, taskCount, (from, to) -> groupEnds.add(to));
    List<List<IterationBlock>> groups = new ArrayList<>();
    int blockIndex = 0;
    int groupedCount = 0;
    for (int end : groupEnds) {
      int firstBlockIndex = blockIndex;
      while (groupedCount < end) {
        groupedCount += blocks.get(blockIndex++).iterationCount();
      }
      if (blockIndex > firstBlockIndex) {
        groups.add(List.copyOf(blocks.subList(firstBlockIndex, blockIndex)));
      }
    }
    return groups;
  }

  private void finishBlock() {
    if (bufferedCount == 0) {
      return;
    }
    byte[] bytes = buffer.toByteArray();
    totalBytes += bytes.length;
    blocks.add(
        totalBytes <= MAX_INLINE_BYTES
            ? new IterationBlock.Inline(bufferedCount, bytes)
            : new IterationBlock.Spilled(bufferedCount, spill.appendBytes(bytes)));
    buffer.reset();
    encoder = null;
    bufferedCount = 0;
  }
}
