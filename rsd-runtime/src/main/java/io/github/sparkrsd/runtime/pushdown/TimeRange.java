package io.github.sparkrsd.runtime.pushdown;

import io.github.sparkrsd.runtime.data.vector.Column;
import io.github.sparkrsd.runtime.data.vector.ColumnType;
import io.github.sparkrsd.runtime.data.vector.LongColumn;
import io.github.sparkrsd.runtime.pushdown.Condition.Operator;
import io.github.sparkrsd.runtime.pushdown.ValueDomain.Bound;
import io.github.sparkrsd.runtime.pushdown.WindowDimension.RangeBound;
import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A time filter whose two bounds are both sent, so that a task can request subranges of it. Times
 * are as in {@link TypedColumn#getLong}: epoch microseconds, or epoch days for a date column.
 */
public final class TimeRange implements Serializable {
  private static final long serialVersionUID = 1L;

  private final Column column;
  private final RangeBound lower;
  private final RangeBound upper;

  TimeRange(Column column, RangeBound lower, RangeBound upper) {
    this.column = column;
    this.lower = lower;
    this.upper = upper;
  }

  public Column getColumn() {
    return column;
  }

  /** The first time in the range. */
  public long getStart() {
    return LongColumn.encodeValue(lower.bound().value()) + (lower.bound().isInclusive() ? 0 : 1);
  }

  /** The first time after the range. */
  public long getEnd() {
    return LongColumn.encodeValue(upper.bound().value()) + (upper.bound().isInclusive() ? 1 : 0);
  }

  /** The lower-case names of the inputs that receive a bound. */
  public Set<String> getInputKeys() {
    return Stream.of(lower.target(), upper.target())
        .filter(PushdownTarget::isInput)
        .map(PushdownTarget::getKey)
        .collect(Collectors.toSet());
  }

  /** The resolution of the coarser of the two parameters. */
  public long getResolution() {
    return computeMaxLength(TimeParameterEncoder::getResolution);
  }

  /** The resolution, plus the uncertainty about the server's time zone. */
  public long getUncertainty() {
    return computeMaxLength(encoder -> encoder.getResolution().plus(encoder.getZoneUncertainty()));
  }

  private long computeMaxLength(Function<TimeParameterEncoder, Duration> measure) {
    TimeUnit unit = isDate() ? TimeUnit.DAYS : TimeUnit.MICROSECONDS;
    return Stream.of(lower, upper)
        .mapToLong(end -> unit.convert(measure.apply(end.target().encoder().getTimeEncoder())))
        .reduce(1, Math::max);
  }

  public long toTime(Instant instant, ZoneId zone) {
    return LongColumn.encodeValue(isDate() ? LocalDate.ofInstant(instant, zone) : instant);
  }

  /**
   * Returns {@code binding} with bounds that cover {@code [start, end)}. The request starts one
   * unit early, so that a server that excludes its bounds still returns the rows at {@code start}.
   */
  public Binding narrowBinding(Binding binding, long start, long end) {
    Dimension.Builder builder = new Dimension.Builder(binding);
    long requestedStart = start - getResolution();
    if (requestedStart > getStart()) {
      assignBound(builder, lower.target(), Operator.GREATER_OR_EQUAL, requestedStart);
    }
    if (end < getEnd()) {
      assignBound(builder, upper.target(), Operator.LESS, end);
    }
    return builder.build();
  }

  private void assignBound(
      Dimension.Builder builder, PushdownTarget target, Operator operator, long time) {
    Object value =
        isDate() ? LocalDate.ofEpochDay(time) : Instant.EPOCH.plus(time, ChronoUnit.MICROS);
    builder.assignTarget(
        target, target.encodeCoveringBound(new Bound(operator, value)).orElseThrow());
  }

  private boolean isDate() {
    return column.type() == ColumnType.DATE;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TimeRange range
        && column.equals(range.column)
        && getStart() == range.getStart()
        && getEnd() == range.getEnd();
  }

  @Override
  public int hashCode() {
    return Objects.hash(column, getStart(), getEnd());
  }
}
