package io.github.sparkrsd.runtime.language.formatter;

import io.github.sparkrsd.runtime.data.convert.ScalarCodec;
import io.github.sparkrsd.runtime.data.time.DayOrder;
import io.github.sparkrsd.runtime.data.time.LenientDateParser;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Function;

/** Compares two values in a condition. */
public final class ValueComparator {
  private static final int SAFE_LONG_DIGITS = 18;

  private ValueComparator() {}

  /** Compares as numbers if both are numbers, as dates if both are dates, otherwise as strings. */
  public static int compareValues(String a, String b, ZoneId zone) {
    if (isSmallInteger(a) && isSmallInteger(b)) {
      return Long.compare(Long.parseLong(a), Long.parseLong(b));
    } else if (a.equals(b)) {
      return 0;
    }
    BigDecimal left = ScalarCodec.tryParseNumber(a);
    BigDecimal right = left == null ? null : ScalarCodec.tryParseNumber(b);
    if (left != null && right != null) {
      return left.compareTo(right);
    }
    return compareAsDates(a, b, zone, DayOrder.MONTH_FIRST)
        .or(() -> compareAsDates(a, b, zone, DayOrder.DAY_FIRST))
        .orElseGet(() -> a.compareTo(b));
  }

  /** Whether {@code text} is neither a number nor a date, whatever it is compared with. */
  public static boolean isComparedAsString(String text, ZoneId zone) {
    return !ScalarCodec.isNumber(text)
        && Arrays.stream(DayOrder.values())
            .allMatch(order -> LenientDateParser.tryParseDate(text, zone, order).isEmpty());
  }

  private static Optional<Integer> compareAsDates(String a, String b, ZoneId zone, DayOrder order) {
    Function<String, Optional<Instant>> parser =
        text -> LenientDateParser.tryParseDate(text, zone, order).map(ZonedDateTime::toInstant);
    return parser.apply(a).flatMap(left -> parser.apply(b).map(left::compareTo));
  }

  private static boolean isSmallInteger(String text) {
    if (text.isEmpty() || text.length() > SAFE_LONG_DIGITS) {
      return false;
    }
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) < '0' || text.charAt(i) > '9') {
        return false;
      }
    }
    return true;
  }
}
