package io.github.sparkrsd.runtime.pushdown;

import io.github.sparkrsd.runtime.pushdown.Condition.Operator;
import io.github.sparkrsd.runtime.pushdown.ValueDomain.Bound;
import java.io.Serializable;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;

/**
 * One run per window of a range. Adjacent requests may overlap, but their row checks are disjoint.
 *
 * @param firstWindowIndex the number of the window at index 0
 */
record WindowDimension(
    String column,
    RangeBound lower,
    RangeBound upper,
    Boundaries boundaries,
    int firstWindowIndex,
    int windowCount)
    implements Dimension {

  /** A bound of the whole range, and the target of each window's corresponding bound. */
  record RangeBound(Bound bound, PushdownTarget target) implements Serializable {}

  /** The boundaries between windows. */
  record Boundaries(ZonedDateTime origin, long step, ChronoUnit unit) implements Serializable {
    ZonedDateTime getBoundary(long window) {
      return origin.plus(window * step, unit);
    }
  }

  static WindowDimension of(
      String column, RangeBound lower, RangeBound upper, Duration window, ZoneId zone) {
    ZonedDateTime start = TimeParameterEncoder.toZonedDateTime(lower.bound().value(), zone);
    ZonedDateTime end = TimeParameterEncoder.toZonedDateTime(upper.bound().value(), zone);
    boolean isDateBased =
        lower.target().encoder().getTimeEncoder().isDateBased()
            || upper.target().encoder().getTimeEncoder().isDateBased();
    Boundaries grid =
        isDateBased
            ? new Boundaries(
                start.toLocalDate().atStartOfDay(zone),
                Math.max(1, window.toDays()),
                ChronoUnit.DAYS)
            : new Boundaries(
                start.truncatedTo(ChronoUnit.SECONDS), window.toSeconds(), ChronoUnit.SECONDS);
    long fullWindowCount = grid.unit().between(grid.origin(), end) / grid.step();
    boolean endsOnBoundary =
        !upper.bound().isInclusive() && grid.getBoundary(fullWindowCount).isEqual(end);
    long count = endsOnBoundary ? fullWindowCount : fullWindowCount + 1;
    Binder.checkRunCount(count);
    return new WindowDimension(column, lower, upper, grid, 0, (int) count);
  }

  @Override
  public int getSize() {
    return windowCount;
  }

  @Override
  public void applyTo(Builder builder, int index) {
    int window = firstWindowIndex + index;
    Bound from = new Bound(Operator.GREATER_OR_EQUAL, getBoundary(window));
    Bound to = new Bound(Operator.LESS, getBoundary(window + 1));
    applyBound(builder, lower, lower.bound().isSatisfiedBy(from.value()) ? from : lower.bound());
    applyBound(builder, upper, upper.bound().isSatisfiedBy(to.value()) ? to : upper.bound());
  }

  @Override
  public Dimension getSlice(int from, int to) {
    return new WindowDimension(
        column, lower, upper, boundaries, firstWindowIndex + from, to - from);
  }

  private void applyBound(Builder builder, RangeBound end, Bound bound) {
    builder.assignTarget(end.target(), end.target().encodeCoveringBound(bound).orElseThrow());
    builder.addCheck(bound.toCondition(column));
  }

  private Object getBoundary(int window) {
    ZonedDateTime time = boundaries.getBoundary(window);
    return lower.bound().value() instanceof LocalDate ? time.toLocalDate() : time.toInstant();
  }
}
