package io.github.sparkrsd.runtime.language.formatter;

/** A formatter with prepared arguments that reads and writes UTF-8, for its common inputs. */
public interface ByteKernel {
  /**
   * Appends the result for one value to {@code output}.
   *
   * @return false, with nothing appended, if the value needs the formatter's general implementation
   */
  boolean formatValue(byte[] data, int start, int end, ByteOutput output);
}
