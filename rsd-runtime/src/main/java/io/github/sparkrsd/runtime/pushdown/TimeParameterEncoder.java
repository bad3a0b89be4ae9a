package io.github.sparkrsd.runtime.pushdown;

import io.github.sparkrsd.runtime.common.error.Location;
import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.data.time.DatePattern;
import io.github.sparkrsd.runtime.data.time.LenientDateParser;
import io.github.sparkrsd.runtime.data.vector.Column;
import io.github.sparkrsd.runtime.data.vector.ColumnType;
import io.github.sparkrsd.runtime.language.script.TableInfo.Input;
import io.github.sparkrsd.runtime.pushdown.ValueDomain.Bound;
import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Formats dates and times in a target's pattern, and widens bounds to that pattern's resolution.
 */
final class TimeParameterEncoder implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final String ISO_DATE = "yyyy-MM-dd";
  private static final String ISO_SECONDS = "yyyy-MM-dd'T'HH:mm:ss'Z'";

  /**
   * The zone of timestamps without an offset.
   *
   * @param isServerZone whether option {@code timeZone} declares it the server's zone; if not, the
   *     server may use UTC
   */
  record ZoneConfig(ZoneId zone, boolean isServerZone) implements Serializable {}

  private final Column column;
  private final Column target;
  private final @Nullable String example;
  private final @Nullable Location inputLocation;
  private final ZoneConfig zones;
  private transient @Nullable DatePattern pattern;

  TimeParameterEncoder(Column column, @Nullable Input input, ZoneConfig zones) {
    this.column = column;
    this.target = input == null ? column : input.column();
    this.example = input == null ? null : input.defaultValue();
    this.inputLocation = input == null ? null : input.location();
    this.zones = zones;
  }

  String encodeValue(Object value) {
    if (value instanceof Instant time && usesIsoSeconds()) {
      return time.toString();
    }
    return getPattern().formatTime(toZonedDateTime(value, zones.zone()));
  }

  String encodeInclusiveBound(Bound bound) {
    return formatBound(roundOutward(bound));
  }

  String encodeExclusiveBound(Bound bound) {
    ChronoUnit unit = getPattern().getResolution();
    ZonedDateTime time = roundOutward(bound);
    boolean onBound = time.isEqual(toZonedDateTime(bound.value(), time.getZone()));
    // A server that compares whole days or minutes would exclude the rest of the bound's unit.
    boolean coarse = !isDate(column) || unit != ChronoUnit.DAYS;
    boolean addsUnit =
        bound.isLower() ? bound.isInclusive() || coarse : bound.isInclusive() && onBound;
    return formatBound(addsUnit ? time.plus(bound.isLower() ? -1 : 1, unit) : time);
  }

  /** Widening can move a bound such as 9999-12-31 into a year that the pattern cannot represent. */
  private String formatBound(ZonedDateTime time) {
    return getPattern().formatTime(getPattern().clampToYearRange(time));
  }

  /** Whether the resolution of the column or its pattern is one day or coarser. */
  boolean isDateBased() {
    return isDate(column) || getPattern().getResolution().isDateBased();
  }

  Duration getResolution() {
    return getPattern().getResolution().getDuration();
  }

  /** How far a bound may be widened for an unknown server zone or for daylight saving time. */
  Duration getZoneUncertainty() {
    ZoneRules rules = getPattern().getOutputZone(zones.zone()).getRules();
    // The offset at the end of time is that of the current rules.
    Duration offset = Duration.ofSeconds(rules.getStandardOffset(Instant.MAX).getTotalSeconds());
    return (zones.isServerZone() ? Duration.ZERO : offset.abs())
        .plusHours(rules.isFixedOffset() ? 0 : 1);
  }

  static ZonedDateTime toZonedDateTime(Object value, ZoneId zone) {
    return value instanceof LocalDate day ? day.atStartOfDay(zone) : ((Instant) value).atZone(zone);
  }

  private ZonedDateTime roundOutward(Bound bound) {
    ChronoUnit unit = getPattern().getResolution();
    ZonedDateTime time = toZonedDateTime(bound.value(), selectWidestZone(bound));
    if (isDate(column) && !unit.isDateBased() && !bound.isLower() && bound.isInclusive()) {
      time = time.plusDays(1);
    }
    time = widenPastOverlap(time, bound);
    ZonedDateTime floor =
        switch (unit) {
          case YEARS -> time.toLocalDate().withDayOfYear(1).atStartOfDay(time.getZone());
          case MONTHS -> time.toLocalDate().withDayOfMonth(1).atStartOfDay(time.getZone());
          default -> time.truncatedTo(unit);
        };
    return bound.isLower() || floor.isEqual(time) ? floor : floor.plus(1, unit);
  }

  /** A local time in the overlap at the end of daylight saving time is ambiguous. */
  private ZonedDateTime widenPastOverlap(ZonedDateTime time, Bound bound) {
    ZoneOffsetTransition overlap = time.getZone().getRules().getTransition(time.toLocalDateTime());
    if (overlap == null || isDate(column)) {
      return time;
    }
    return (bound.isLower()
            ? overlap.getDateTimeAfter().minusSeconds(1)
            : overlap.getDateTimeBefore())
        .atZone(time.getZone());
  }

  /**
   * The zone in which the formatted bound covers both a UTC server and one in the configured zone.
   */
  private ZoneId selectWidestZone(Bound bound) {
    ZoneId zone = zones.zone();
    if (isDate(column)) {
      return zone;
    }
    boolean east = zone.getRules().getOffset((Instant) bound.value()).getTotalSeconds() > 0;
    return getPattern()
        .getOutputZone(!zones.isServerZone() && east == bound.isLower() ? ZoneOffset.UTC : zone);
  }

  private DatePattern getPattern() {
    if (pattern == null) {
      try {
        pattern = findDeclaredPattern().orElseGet(() -> DatePattern.of(getIsoPattern()));
      } catch (RsdException e) {
        RsdException error =
            RsdException.ofFatal(
                "Cannot determine the date format of '%s': %s Set its other:dateformat, such as yyyy-MM-dd, epoch or epochms."
                    .formatted(target.name(), e.getDetail()));
        throw inputLocation == null ? error : error.withLocation(inputLocation);
      }
    }
    return pattern;
  }

  private Optional<DatePattern> findDeclaredPattern() {
    if (target.dateFormat() != null) {
      return Optional.of(DatePattern.of(target.dateFormat()));
    }
    Optional<DatePattern> defaultPattern =
        Optional.ofNullable(example).flatMap(LenientDateParser::inferPattern);
    if (defaultPattern.isPresent()) {
      return defaultPattern;
    }
    if (!target.type().isTime() && column.dateFormat() != null) {
      return Optional.of(DatePattern.of(column.dateFormat()));
    }
    if (target.type() == ColumnType.LONG || (example != null && example.matches("\\d+"))) {
      throw RsdException.ofFatal("it takes a number, which could be seconds or milliseconds.");
    }
    return Optional.empty();
  }

  private boolean usesIsoSeconds() {
    return getPattern().getResolution() == ChronoUnit.SECONDS && findDeclaredPattern().isEmpty();
  }

  private String getIsoPattern() {
    return isDate(target.type().isTime() ? target : column) ? ISO_DATE : ISO_SECONDS;
  }

  private static boolean isDate(Column column) {
    return column.type() == ColumnType.DATE;
  }
}
