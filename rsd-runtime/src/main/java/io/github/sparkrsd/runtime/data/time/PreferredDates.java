package io.github.sparkrsd.runtime.data.time;

import io.github.sparkrsd.runtime.common.error.RsdException;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A profile's default patterns, for date columns that declare no pattern. */
public record PreferredDates(List<DatePattern> patterns) {
  public static final PreferredDates NONE = new PreferredDates(List.of());

  /** As seconds this is after the year 5000, and as milliseconds after 1973. */
  private static final Pattern MILLISECONDS = Pattern.compile("-?\\d{12,}");

  /** A list such as {@code UNIX;UNIXMILIS;dd.MM.yyyy}. */
  public static PreferredDates of(String list) {
    return new PreferredDates(
        Stream.of(list.split(";"))
            .map(String::strip)
            .filter(name -> !name.isEmpty())
            .map(PreferredDates::parsePattern)
            .toList());
  }

  /** Parses with the first matching pattern. The digit count selects seconds or milliseconds. */
  public Optional<ZonedDateTime> tryParseTime(String text, ZoneId zone) {
    boolean hasBothEpochUnits =
        patterns.containsAll(List.of(EpochPattern.EPOCH, EpochPattern.EPOCH_MILLIS));
    DatePattern excludedPattern =
        MILLISECONDS.matcher(text).matches() ? EpochPattern.EPOCH : EpochPattern.EPOCH_MILLIS;
    for (DatePattern pattern : patterns) {
      try {
        if (!hasBothEpochUnits || !pattern.equals(excludedPattern)) {
          return Optional.of(pattern.parseTime(text, zone));
        }
      } catch (RsdException e) {
        // Try the next pattern.
      }
    }
    return Optional.empty();
  }

  private static DatePattern parsePattern(String name) {
    return switch (name.toUpperCase(Locale.ROOT)) {
      case "UNIX" -> EpochPattern.EPOCH;
      case "UNIXMILIS", "UNIXMILLIS" -> EpochPattern.EPOCH_MILLIS;
      default -> DatePattern.of(name);
    };
  }
}
