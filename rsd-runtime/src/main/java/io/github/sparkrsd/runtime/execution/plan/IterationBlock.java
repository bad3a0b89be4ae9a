package io.github.sparkrsd.runtime.execution.plan;

import io.github.sparkrsd.runtime.execution.interpreter.Iteration;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** Consecutive iterations of a loop, serialized. A task decodes one block at a time. */
public sealed interface IterationBlock extends Serializable {
  int iterationCount();

  byte[] readBytes(SpillReader spill);

  /** Serialized with its partition. */
  @SuppressWarnings("ArrayRecordComponent") // Never modified or compared.
  record Inline(int iterationCount, byte[] bytes) implements IterationBlock {
    @Override
    public byte[] readBytes(SpillReader spill) {
      return bytes;
    }
  }

  /** Stays on the driver's disk until a task needs it. */
  record Spilled(int iterationCount, SpillReader.Extent extent) implements IterationBlock {
    @Override
    public byte[] readBytes(SpillReader spill) {
      return spill.readExtent(extent);
    }
  }

  default List<Iteration> readIterations(SpillReader spill) {
    List<Iteration> iterations = new ArrayList<>(iterationCount());
    try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(readBytes(spill)))) {
      while (iterations.size() < iterationCount()) {
        iterations.add((Iteration) in.readObject());
      }
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException("Cannot deserialize a block of loop iterations.", e);
    }
    return iterations;
  }
}
