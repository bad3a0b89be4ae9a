package io.github.sparkrsd.runtime.common.config;

import io.github.sparkrsd.runtime.common.error.RsdException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One option, declared once. The options page is generated from these declarations.
 *
 * @param defaultText the default as a user would write it, or null if there is none
 * @param secret whether the value must never be shown
 * @param parser throws {@link IllegalArgumentException} with what was expected
 */
public record Option<T>(
    String name,
    @Nullable String defaultText,
    String description,
    boolean secret,
    Function<String, T> parser) {
  private static final Pattern INTEGER = Pattern.compile("[+-]?\\d{1,9}");
  private static final Pattern BYTE_SUFFIX = Pattern.compile("i?b$");
  private static final Pattern QUANTITY = Pattern.compile("(\\d{1,12})\\s*([a-z]*)");

  public static Option<String> ofText(
      String name, @Nullable String defaultText, String description) {
    return new Option<>(name, defaultText, description, false, text -> text);
  }

  public static Option<String> ofSecret(String name, String description) {
    return new Option<>(name, null, description, true, text -> text);
  }

  public static Option<Boolean> ofBoolean(
      String name, @Nullable String defaultText, String description) {
    return new Option<>(name, defaultText, description, false, Option::parseBoolean);
  }

  public static Option<Integer> ofInteger(
      String name, @Nullable String defaultText, int minValue, String description) {
    return new Option<>(
        name, defaultText, description, false, text -> parseInteger(text, minValue));
  }

  /** A number of bytes, such as {@code 512k}, {@code 10m} or {@code 1g}. */
  public static Option<Long> ofSize(String name, @Nullable String defaultText, String description) {
    return new Option<>(name, defaultText, description, false, Option::parseSize);
  }

  /** A duration, such as {@code 7 days}. */
  public static Option<Duration> ofDuration(
      String name, @Nullable String defaultText, String description) {
    return new Option<>(name, defaultText, description, false, Option::parseDuration);
  }

  /** An enum constant, ignoring case, spaces and underscores. */
  public static <E extends Enum<E>> Option<E> ofEnum(
      String name, @Nullable String defaultText, Class<E> type, String description) {
    return new Option<>(name, defaultText, description, false, text -> parseEnum(text, type));
  }

  /** {@code redactValue} omits {@code text} from the error even if the option is not secret. */
  T parseValue(String text, boolean redactValue) {
    try {
      return parser.apply(text);
    } catch (IllegalArgumentException e) {
      String quotedValue = secret || redactValue ? "" : " '" + text + "'";
      throw RsdException.ofFatal(
              "Option " + name + " has the invalid value" + quotedValue + ": " + e.getMessage())
          .withCause(e);
    }
  }

  private static boolean parseBoolean(String text) {
    return switch (Settings.normalizeName(text)) {
      case "true", "yes", "on", "1" -> true;
      case "false", "no", "off", "0" -> false;
      default -> throw new IllegalArgumentException("expected true or false.");
    };
  }

  private static int parseInteger(String text, int minValue) {
    if (!INTEGER.matcher(text.strip()).matches() || Integer.parseInt(text.strip()) < minValue) {
      throw new IllegalArgumentException("expected an integer of at least " + minValue + ".");
    }
    return Integer.parseInt(text.strip());
  }

  private static long parseSize(String text) {
    Matcher quantity = QUANTITY.matcher(Settings.normalizeName(text));
    int power =
        quantity.matches()
            ? List.of("", "k", "m", "g")
                .indexOf(BYTE_SUFFIX.matcher(quantity.group(2)).replaceFirst(""))
            : -1;
    if (power < 0) {
      throw new IllegalArgumentException("expected a size such as 512k, 10m or 1g.");
    }
    return (long) (Long.parseLong(quantity.group(1)) * Math.pow(1024, power));
  }

  static Duration parseDuration(String text) {
    Matcher quantity = QUANTITY.matcher(Settings.normalizeName(text));
    long seconds =
        switch (quantity.matches() ? quantity.group(2) : "") {
          case "s", "sec", "second", "seconds" -> 1;
          case "m", "min", "minute", "minutes" -> 60;
          case "h", "hour", "hours" -> 3600;
          case "d", "day", "days" -> 86_400;
          case "w", "week", "weeks" -> 604_800;
          default ->
              throw new IllegalArgumentException(
                  "expected a number of seconds, minutes, hours, days or weeks, such as '7 days'.");
        };
    return Duration.ofSeconds(Long.parseLong(quantity.group(1)) * seconds);
  }

  private static <E extends Enum<E>> E parseEnum(String text, Class<E> type) {
    for (E constant : type.getEnumConstants()) {
      if (Settings.normalizeName(constant.name().replace("_", ""))
          .equals(Settings.normalizeName(text.replace("_", "")))) {
        return constant;
      }
    }
    throw new IllegalArgumentException(
        "expected one of " + Arrays.toString(type.getEnumConstants()).replace("_", "") + ".");
  }
}
