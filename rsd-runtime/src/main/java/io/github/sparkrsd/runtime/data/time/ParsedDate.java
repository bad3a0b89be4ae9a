package io.github.sparkrsd.runtime.data.time;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a date that was parsed without a pattern.
 *
 * @param yearLast whether the year is last, so that {@code month} and {@code day} may be swapped
 */
record ParsedDate(
    int year, int month, int day, boolean yearLast, LocalTime time, @Nullable ZoneId zone) {

  private static final int MAX_TEXT_LENGTH = 100;
  private static final String ZONE =
      "(?<zone>(?:GMT|UTC)? ?[+-]\\d\\d?(?::?\\d\\d)?|Z|UTC?|GMT|[EMP][SD]T|CES?T)";
  private static final Pattern TIME_OF_DAY =
      Pattern.compile(
          "(?:(?<=\\d)T|\\bAT |(?<![\\d+-]))(?<hour>\\d\\d?):(?<minute>\\d\\d)"
              + "(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d+))?)?(?: ?(?<half>[AP])\\.?M\\.?)?"
              + ("(?: ?" + ZONE + "(?: ?\\(.*\\)|\\[.*])?)?(?= |,|$)"));

  /** The most common format, which needs no normalization. */
  private static final Pattern ISO_EXTENDED =
      Pattern.compile(
          "(\\d{4})-(\\d\\d)-(\\d\\d)(?:T(?<hour>\\d\\d):(?<minute>\\d\\d):(?<second>\\d\\d)"
              + "(?:\\.(?<fraction>\\d+))?(?<zone>Z|[+-]\\d\\d:\\d\\d)?)?");

  private static final Pattern DAY_WITH_ZONE = Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)" + ZONE);
  private static final Pattern ISO_BASIC =
      Pattern.compile("^(\\d{4})(\\d\\d)(\\d\\d)T(\\d\\d):?(\\d\\d):?(\\d\\d)");
  private static final Pattern IGNORED_TOKENS =
      Pattern.compile(
          "^(?:MON|TUES?|WED(?:NES)?|THU(?:RS?)?|FRI|SAT(?:UR)?|SUN)(?:DAY)?\\b"
              + "|(?<=\\d)(?:ST|ND|RD|TH)\\b(?: OF)?");
  private static final Pattern TOKEN = Pattern.compile("[^ ,./:-]+");
  private static final Pattern SPACES = Pattern.compile("[\\s\\h]+");
  private static final Pattern VALID_TOKEN_TYPES = Pattern.compile("Y[NM]N?|MN?Y|N[NM]Y");
  private static final Map<String, String> ZONE_NAMES =
      Map.of(
          "EST", "-5", "EDT", "-4", "MST", "-7", "MDT", "-6", "PST", "-8", "PDT", "-7", "CET", "+1",
          "CEST", "+2");

  /**
   * Returns null if {@code text} has no recognized date format.
   *
   * @throws DateTimeException if its time or offset does not exist
   */
  static @Nullable ParsedDate tryParse(String text) {
    if (text.length() > MAX_TEXT_LENGTH) {
      return null;
    }
    Matcher iso = ISO_EXTENDED.matcher(text);
    if (iso.matches()) {
      return new ParsedDate(
          Integer.parseInt(iso.group(1)),
          Integer.parseInt(iso.group(2)),
          Integer.parseInt(iso.group(3)),
          false,
          iso.group("hour") == null ? LocalTime.MIDNIGHT : parseTime(iso, null),
          iso.group("zone") == null ? null : parseZone(iso.group("zone")));
    }
    String rest = SPACES.matcher(text).replaceAll(" ").strip().toUpperCase(Locale.ROOT);
    rest = ISO_BASIC.matcher(rest).replaceFirst("$1-$2-$3T$4:$5:$6");
    Matcher dayWithZone = DAY_WITH_ZONE.matcher(rest);
    if (dayWithZone.matches() && dayWithZone.group("zone").length() != "-10".length()) {
      return parseDatePart(
          dayWithZone.group(1), LocalTime.MIDNIGHT, parseZone(dayWithZone.group("zone")));
    }
    Matcher timeMatch = TIME_OF_DAY.matcher(rest);
    if (!timeMatch.find()) {
      return parseDatePart(rest, LocalTime.MIDNIGHT, null);
    }
    ZoneId zone = timeMatch.group("zone") == null ? null : parseZone(timeMatch.group("zone"));
    String day = rest.substring(0, timeMatch.start()) + " " + rest.substring(timeMatch.end());
    return parseDatePart(
        day.isBlank() ? LocalDate.EPOCH.toString() : day,
        parseTime(timeMatch, timeMatch.group("half")),
        zone);
  }

  static boolean isTimeOfDay(String text) {
    return TIME_OF_DAY.matcher(text.strip().toUpperCase(Locale.ROOT)).matches();
  }

  /** Returns the day order if the date is valid in exactly one. */
  Optional<DayOrder> findUnambiguousOrder() {
    if (!yearLast || (month <= 12) == (day <= 12)) {
      return Optional.empty();
    }
    return Optional.of(month > 12 ? DayOrder.DAY_FIRST : DayOrder.MONTH_FIRST);
  }

  boolean isAmbiguous() {
    return yearLast && month != day && Math.max(month, day) <= 12 && Math.min(month, day) > 0;
  }

  ZonedDateTime toZonedDateTime(DayOrder order, ZoneId fallback) {
    boolean swap = yearLast && order == DayOrder.DAY_FIRST;
    LocalDate date = LocalDate.of(year, swap ? day : month, swap ? month : day);
    return ZonedDateTime.of(date, time, zone == null ? fallback : zone);
  }

  private static @Nullable ParsedDate parseDatePart(
      String text, LocalTime time, @Nullable ZoneId zone) {
    List<String> tokens =
        TOKEN
            .matcher(IGNORED_TOKENS.matcher(text).replaceAll(""))
            .results()
            .map(w -> w.group())
            .toList();
    String tokenTypes =
        tokens.stream().map(ParsedDate::classifyToken).collect(Collectors.joining());
    if (!VALID_TOKEN_TYPES.matcher(tokenTypes).matches() || text.startsWith("-")) {
      return null;
    }
    int year = Integer.parseInt(tokens.get(tokenTypes.indexOf('Y')));
    int monthIndex = tokenTypes.contains("M") ? tokenTypes.indexOf('M') : tokenTypes.indexOf('N');
    int month =
        tokenTypes.contains("M")
            ? parseMonth(tokens.get(monthIndex))
            : Integer.parseInt(tokens.get(monthIndex));
    int day = tokens.size() == 2 ? 1 : Integer.parseInt(tokens.get(tokenTypes.lastIndexOf('N')));
    return new ParsedDate(year, month, day, tokenTypes.equals("NNY"), time, zone);
  }

  /** Y for a year, N for a day or month number, M for the name of a month. */
  private static String classifyToken(String token) {
    if (token.chars().allMatch(c -> c >= '0' && c <= '9')) {
      return token.length() == 4 ? "Y" : token.length() <= 2 ? "N" : "?";
    }
    return parseMonth(token) > 0 ? "M" : "?";
  }

  private static int parseMonth(String token) {
    for (Month month : Month.values()) {
      if (token.length() >= 3 && month.name().startsWith(token)) {
        return month.getValue();
      }
    }
    return 0;
  }

  private static LocalTime parseTime(Matcher timeMatch, @Nullable String amPm) {
    int hour = Integer.parseInt(timeMatch.group("hour"));

    if (amPm != null && hour <= 12) {
      hour = hour % 12 + (amPm.equals("P") ? 12 : 0);
    } else if ("A".equals(amPm)) {
      throw new DateTimeException("An AM hour must not exceed 12");
    }
    String fraction = Objects.requireNonNullElse(timeMatch.group("fraction"), "");
    return LocalTime.of(
        hour,
        Integer.parseInt(timeMatch.group("minute")),
        Integer.parseInt(Objects.requireNonNullElse(timeMatch.group("second"), "0")),
        Integer.parseInt((fraction + "000000000").substring(0, 9)));
  }

  private static ZoneId parseZone(String name) {
    String offset = ZONE_NAMES.getOrDefault(name, name);
    int sign = Math.max(offset.indexOf('+'), offset.indexOf('-'));
    if (sign < 0) {
      return ZoneOffset.UTC;
    }
    String digits = offset.substring(sign + 1).replace(":", "");
    return ZoneOffset.of(offset.charAt(sign) + (digits.length() % 2 == 1 ? "0" : "") + digits);
  }
}
