package io.github.sparkrsd.runtime.data.time;

import java.time.format.DateTimeFormatterBuilder;
import java.time.format.SignStyle;
import java.time.format.TextStyle;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A run of one pattern letter, or literal text. The letters are .NET's, together with those of Java
 * that do not conflict with them.
 */
record PatternPart(Kind kind, String text) {
  enum Kind {
    YEAR("yYu"),
    MONTH("M"),
    DAY("dD"),
    WEEKDAY("E"),
    HOUR("H"),
    CLOCK_HOUR("h"),
    MINUTE("m"),
    SECOND("s"),
    FRACTION("fS"),
    TRIMMED_FRACTION("F"),
    HALF_OF_DAY("ta"),
    OFFSET("zKXx"),
    UTC_MARK("Z"),
    LITERAL("");

    private final String letters;

    Kind(String letters) {
      this.letters = letters;
    }

    private static Kind of(char letter) {
      return Arrays.stream(values())
          .filter(kind -> kind.letters.indexOf(letter) >= 0)
          .findFirst()
          .orElse(LITERAL);
    }
  }

  private static final Pattern PART =
      Pattern.compile(
          "'([^']*)'|\"([^\"]*)\"|\\\\(.)|(GMT|UTC)|\\.F+|%?(([a-zA-Z])\\6*)|.", Pattern.DOTALL);
  private static final Set<String> UTC_NAMES = Set.of("Z", "GMT", "UTC");
  static final int FIRST_TWO_DIGIT_YEAR = 1950;
  private static final int NANO_DIGITS = 9;

  static List<PatternPart> splitPattern(String pattern) {
    List<PatternPart> parts = new ArrayList<>();
    for (Matcher part = PART.matcher(pattern); part.find(); ) {
      String letters = part.group(5);
      if (letters != null) {
        Kind kind = Kind.of(letters.charAt(0));
        boolean weekday = kind == Kind.DAY && letters.length() > 2;
        parts.add(new PatternPart(weekday ? Kind.WEEKDAY : kind, letters));
      } else if (part.group().startsWith(".F")) {
        parts.add(new PatternPart(Kind.TRIMMED_FRACTION, part.group()));
      } else {
        Stream<String> quoted = Stream.of(part.group(1), part.group(2), part.group(3));
        String literal = quoted.filter(Objects::nonNull).findFirst().orElse(part.group());
        parts.add(new PatternPart(Kind.LITERAL, literal));
      }
    }
    return parts;
  }

  boolean isUtcDesignator() {
    return UTC_NAMES.contains(text.strip());
  }

  boolean isDigits() {
    return switch (kind) {
      case YEAR, DAY, HOUR, CLOCK_HOUR, MINUTE, SECOND, FRACTION -> true;
      case MONTH -> getWidth() <= 2;
      default -> false;
    };
  }

  boolean isTwoDigitYear() {
    return kind == Kind.YEAR && getWidth() <= 2;
  }

  int getWidth() {
    return Math.min(text.length() - (text.startsWith(".") ? 1 : 0), NANO_DIGITS);
  }

  void appendToPrinter(DateTimeFormatterBuilder out) {
    switch (kind) {
      case YEAR -> addYear(out);
      case MONTH -> {
        if (isDigits()) {
          addNumber(out, ChronoField.MONTH_OF_YEAR);
        } else {
          out.appendText(ChronoField.MONTH_OF_YEAR, getTextStyle());
        }
      }
      case WEEKDAY -> out.appendText(ChronoField.DAY_OF_WEEK, getTextStyle());
      case DAY, HOUR, CLOCK_HOUR, MINUTE, SECOND -> addNumber(out, getNumberField());
      case FRACTION ->
          out.appendFraction(ChronoField.NANO_OF_SECOND, getWidth(), getWidth(), false);
      case TRIMMED_FRACTION ->
          out.appendFraction(ChronoField.NANO_OF_SECOND, 0, getWidth(), text.startsWith("."));
      case HALF_OF_DAY ->
          out.appendText(
              ChronoField.AMPM_OF_DAY,
              text.equals("t") ? Map.of(0L, "A", 1L, "P") : Map.of(0L, "AM", 1L, "PM"));
      case OFFSET -> addOffset(out);
      case UTC_MARK, LITERAL -> out.appendLiteral(text);
    }
  }

  /**
   * Parsing accepts missing padding, a fraction of another length and any form of offset.
   *
   * @param fixedWidth whether a numeric part is adjacent, so that this part must have a fixed width
   */
  void appendToParser(DateTimeFormatterBuilder out, boolean fixedWidth) {
    if (kind == Kind.OFFSET || kind == Kind.UTC_MARK) {
      out.parseLenient().appendOffset(text.equals("z") ? "+H" : "+HH", "Z").parseStrict();
    } else if (fixedWidth || !isDigits() || kind == Kind.YEAR) {
      appendToPrinter(out);
    } else if (kind == Kind.FRACTION) {
      out.appendFraction(ChronoField.NANO_OF_SECOND, 1, NANO_DIGITS, false);
    } else {
      out.appendValue(getNumberField(), 1, 2, SignStyle.NOT_NEGATIVE);
    }
  }

  private void addYear(DateTimeFormatterBuilder out) {
    if (isTwoDigitYear()) {
      out.appendValueReduced(ChronoField.YEAR, 2, 2, FIRST_TWO_DIGIT_YEAR);
    } else {
      out.appendValue(ChronoField.YEAR, 4);
    }
  }

  private void addNumber(DateTimeFormatterBuilder out, ChronoField field) {
    out.appendValue(field, Math.min(getWidth(), 2), 2, SignStyle.NOT_NEGATIVE);
  }

  private void addOffset(DateTimeFormatterBuilder out) {
    switch (text) {
      case "z" -> out.appendOffset("+H", "+0");
      case "zz" -> out.appendOffset("+HH", "+00");
      case "K" -> out.appendOffset("+HH:MM", "Z");
      case "X", "XX", "XXX", "x", "xx" -> out.appendPattern(text);
      default -> out.appendOffset("+HH:MM", "+00:00");
    }
  }

  private ChronoField getNumberField() {
    return switch (kind) {
      case MONTH -> ChronoField.MONTH_OF_YEAR;
      case DAY -> ChronoField.DAY_OF_MONTH;
      case HOUR -> ChronoField.HOUR_OF_DAY;
      case CLOCK_HOUR -> ChronoField.CLOCK_HOUR_OF_AMPM;
      case MINUTE -> ChronoField.MINUTE_OF_HOUR;
      default -> ChronoField.SECOND_OF_MINUTE;
    };
  }

  private TextStyle getTextStyle() {
    return getWidth() <= 3 ? TextStyle.SHORT : TextStyle.FULL;
  }
}
