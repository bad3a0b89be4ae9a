package io.github.sparkrsd.runtime.operation;

/** Limits the heap that one task spends on parsing bodies and on holding their rows. */
public interface ParseMemory {
  /** Reserved heap. Closing it again has no effect. */
  interface Reservation extends AutoCloseable {
    Reservation NONE = () -> {};

    @Override
    void close();
  }

  /** Blocks until a body of {@code bodyBytes}, or of unknown size if negative, may be parsed. */
  Reservation reserveBytes(long bodyBytes);
}
