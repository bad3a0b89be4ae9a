package io.github.sparkrsd.runtime.data.time;

import io.github.sparkrsd.runtime.common.error.Excerpt;
import io.github.sparkrsd.runtime.common.error.RsdException;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Parses dates without a pattern: ISO 8601, RFC 1123, English month names and OData's {@code
 * /Date(...)/}. Errors state the cause; the caller appends how to specify a pattern.
 */
public final class LenientDateParser {
  private static final Pattern NUMBER = Pattern.compile("[+-]?\\d++([.,]\\d++)?([eE][+-]?\\d++)?");
  private static final Pattern ODATA =
      Pattern.compile("\\\\?/Date\\((-?\\d+)([+-](?:0\\d|1[0-4])[0-5]\\d)?\\)\\\\?/");

  private LenientDateParser() {}

  /** Fails if {@code text} is invalid or ambiguous. An offset in it overrides {@code zone}. */
  public static ZonedDateTime parseDate(String text, ZoneId zone) {
    return parseWithOrder(text, zone, null);
  }

  /**
   * As {@link #parseDate(String, ZoneId)}, but a date such as 01/02/2024 is parsed in {@code
   * order}.
   */
  public static ZonedDateTime parseDate(String text, ZoneId zone, DayOrder order) {
    return parseWithOrder(text, zone, order);
  }

  /** Returns the date if {@code text} is valid in {@code order}. Fast for non-date text. */
  public static Optional<ZonedDateTime> tryParseDate(String text, ZoneId zone, DayOrder order) {
    if (text.chars().filter(Character::isDigit).limit(3).count() < 3 || isNumber(text)) {
      return Optional.empty();
    }
    try {
      return Optional.ofNullable(ParsedDate.tryParse(text))
          .map(date -> date.toZonedDateTime(order, zone));
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }

  /** Returns the day order that a valid date such as 31/01/2024 implies. */
  public static Optional<DayOrder> detectDayOrder(String date) {
    return Optional.ofNullable(ParsedDate.tryParse(date)).flatMap(ParsedDate::findUnambiguousOrder);
  }

  /** Whether the text has a time and no date. It is then parsed as a time on 1 January 1970. */
  public static boolean isTimeOfDay(String text) {
    return ParsedDate.isTimeOfDay(text);
  }

  /**
   * Infers the pattern of {@code example}; empty if it is not a date. Fails if the example could be
   * day-first or month-first.
   */
  public static Optional<DatePattern> inferPattern(String example) {
    return DatePatternInferrer.of(example.strip());
  }

  private static ZonedDateTime parseWithOrder(String text, ZoneId zone, @Nullable DayOrder order) {
    if (isNumber(text)) {
      throw createParseError(
          text, "is a bare number, which could be seconds, milliseconds or a day");
    }
    Matcher odata = ODATA.matcher(text.strip());
    if (odata.matches()) {
      ZoneOffset offset = odata.group(2) == null ? ZoneOffset.UTC : ZoneOffset.of(odata.group(2));
      return EpochPattern.EPOCH_MILLIS.parseTime(odata.group(1), offset);
    }
    try {
      ParsedDate date = ParsedDate.tryParse(text);
      if (date == null) {
        throw createParseError(
            text, "is not a date in a known format, such as 2024-01-31T15:04:05Z");
      }
      if (order == null && date.isAmbiguous()) {
        throw createParseError(text, "is ambiguous: it could be day-first or month-first");
      }
      if (order != null && date.findUnambiguousOrder().orElse(order) != order) {
        throw createParseError(text, "is not a " + order + " date");
      }
      return date.toZonedDateTime(
          order != null ? order : date.findUnambiguousOrder().orElse(DayOrder.DAY_FIRST), zone);
    } catch (DateTimeException e) {
      throw createParseError(text, "specifies a day or time that does not exist");
    }
  }

  private static boolean isNumber(String text) {
    return NUMBER.matcher(text.strip()).matches();
  }

  private static RsdException createParseError(String text, String cause) {
    return RsdException.ofScript(Excerpt.of(text) + " " + cause + ".");
  }
}
