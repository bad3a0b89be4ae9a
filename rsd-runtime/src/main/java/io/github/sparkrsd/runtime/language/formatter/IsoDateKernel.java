package io.github.sparkrsd.runtime.language.formatter;

import io.github.sparkrsd.runtime.data.convert.FastTimeParser;
import io.github.sparkrsd.runtime.data.time.DatePattern;
import io.github.sparkrsd.runtime.data.time.IsoLayout;
import io.github.sparkrsd.runtime.data.vector.LongColumn;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Reformats an ISO 8601 date by copying its digits, for a pattern of fixed-width numbers. */
final class IsoDateKernel implements ByteKernel {
  private static final int DATE_LENGTH = "2024-01-31".length();
  private static final int LENGTH_TO_SECONDS = "2024-01-31T15:04:05".length();
  private static final int MAX_LENGTH = "2024-01-31T15:04:05.123456789+01:00".length();

  private final FastTimeParser parser = new FastTimeParser(ZoneOffset.UTC);
  private final int[] layout;
  private final boolean requiresUtc;
  private final ZoneId zone;

  private IsoDateKernel(int[] layout, boolean requiresUtc, ZoneId zone) {
    this.layout = layout;
    this.requiresUtc = requiresUtc;
    this.zone = zone;
  }

  /** Returns null if {@code pattern} has a field that is not a substring of an ISO 8601 date. */
  static @Nullable ByteKernel of(DatePattern pattern, ZoneId zone) {
    IsoLayout layout = IsoLayout.of(pattern);
    return layout == null ? null : new IsoDateKernel(layout.getSources(), layout.isUtc(), zone);
  }

  @Override
  public boolean formatValue(byte[] data, int start, int end, ByteOutput output) {
    int length = end - start;
    boolean hasSeconds =
        length >= LENGTH_TO_SECONDS
            && length <= MAX_LENGTH
            && data[start + LENGTH_TO_SECONDS - 3] == ':';
    if ((length != DATE_LENGTH && !hasSeconds)
        || !parser.isTimestamp(data, start, end)
        || (data[end - 1] != 'Z' && (requiresUtc || isInZoneGap(data, start, hasSeconds)))) {
      return false;
    }
    int offset = output.reserveBytes(layout.length);
    byte[] target = output.getData();
    for (int i = 0; i < layout.length; i++) {
      int source = layout[i];
      target[offset + i] =
          source < 0 ? (byte) ~source : source < length ? data[start + source] : (byte) '0';
    }
    return true;
  }

  /** A local time that a daylight saving transition skips is shifted, so its digits change. */
  private boolean isInZoneGap(byte[] data, int start, boolean hasSeconds) {
    if (zone.getRules().isFixedOffset()) {
      return false;
    }
    long micros =
        parser.parseEpochMicros(
            data, start, start + (hasSeconds ? LENGTH_TO_SECONDS : DATE_LENGTH));
    LocalDateTime time =
        LocalDateTime.ofEpochSecond(micros / LongColumn.MICROS_PER_SECOND, 0, ZoneOffset.UTC);
    return zone.getRules().getValidOffsets(time).isEmpty();
  }
}
