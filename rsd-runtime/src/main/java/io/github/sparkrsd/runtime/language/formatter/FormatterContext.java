package io.github.sparkrsd.runtime.language.formatter;

import java.time.Instant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** The context available to a formatter besides its input and arguments. */
public interface FormatterContext {
  /** The query's start time, shared by all of its tasks. */
  Instant getQueryTime();

  ZoneId getZone();

  /** The text of the current DOM or CSV record. */
  @Nullable String getCurrentRecord();

  /** Whether {@code list} is the batch of keys of a column that is not numeric or boolean. */
  default boolean isTextKeyList(String list) {
    return false;
  }
}
