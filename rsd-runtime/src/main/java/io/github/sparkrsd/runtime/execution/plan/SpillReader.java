package io.github.sparkrsd.runtime.execution.plan;

import java.io.Serializable;

/** Reads the bytes that planning wrote to the driver's {@link SpillFile}. */
public interface SpillReader {
  /** The bytes of one write. */
  record Extent(long offset, int length) implements Serializable {}

  byte[] readExtent(Extent extent);
}
