package io.github.sparkrsd.runtime.schema.discovery;

import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.data.convert.NumberNormalizer;
import io.github.sparkrsd.runtime.data.convert.ScalarCodec;
import io.github.sparkrsd.runtime.data.time.DatePattern;
import io.github.sparkrsd.runtime.data.time.DayOrder;
import io.github.sparkrsd.runtime.data.time.LenientDateParser;
import io.github.sparkrsd.runtime.data.vector.Column;
import io.github.sparkrsd.runtime.data.vector.ColumnType;
import io.github.sparkrsd.runtime.format.Format;
import io.github.sparkrsd.runtime.format.schema.SchemaNode;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Infers the narrowest type that represents all values of one column without loss. */
final class TypeInferrer {
  private static final Pattern NUMBER =
      Pattern.compile("-?(?:0|[1-9]\\d*+)(?:(?<point>\\.)\\d++)?(?<exponent>[eE][+-]?\\d{1,3})?");
  private static final Pattern DATE_LIKE =
      Pattern.compile(
          "\\d{4}([-/.])\\d\\d?\\1\\d\\d?([T ].{4,25})?|\\d\\d?([-/.])\\d\\d?\\3\\d{4}([T ].{4,25})?"
              + "|(\\p{Alpha}{3,9},? )?(\\d\\d?[ -]\\p{Alpha}{3,9}|\\p{Alpha}{3,9} \\d\\d?),?[ -]\\d{4}(,? .{4,25})?");
  private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");
  private static final int MAX_AMBIGUOUS_DATES = 50;

  private enum Kind {
    BOOLEAN,
    NUMBER,
    DATE,
    TEXT
  }

  private final EnumSet<Kind> kinds = EnumSet.noneOf(Kind.class);
  private final EnumSet<Trait> traits = EnumSet.noneOf(Trait.class);
  private final Set<String> ambiguousDates = new HashSet<>();
  private final Map<DayOrder, String> unambiguousDates = new HashMap<>();
  private final NumberNormalizer numberNormalizer = new NumberNormalizer();
  private int integerDigits;
  private int scale;

  private enum Trait {
    FRACTION,
    /** Digits that the format does not mark as a number, so later ones may be a code. */
    UNTYPED,
    EXCEEDS_LONG,
    EXCEEDS_DOUBLE,

    TIME
  }

  /** With {@code typed}, whether JSON marks the value as a number or boolean. */
  void addValue(String value, boolean typed, Format format) {
    String text = value.strip();
    if (text.isEmpty() || kinds.contains(Kind.TEXT)) {
      return;
    }
    // A JSON string of digits stays text: the next page may well have one with leading zeros.
    boolean mayBeValue = typed || format != Format.JSON;
    Matcher number = NUMBER.matcher(format == Format.CSV ? removeGroupSeparators(text) : text);
    if (mayBeValue && (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"))) {
      kinds.add(Kind.BOOLEAN);
    } else if (mayBeValue && NOT_FINITE.contains(text)) {
      kinds.add(Kind.NUMBER);
      traits.add(Trait.FRACTION);
    } else if (mayBeValue && text.length() < 100 && number.matches()) {
      kinds.add(addNumber(number.group(), number, typed) ? Kind.NUMBER : Kind.TEXT);
    } else {
      kinds.add(DATE_LIKE.matcher(text).matches() && addDate(text) ? Kind.DATE : Kind.TEXT);
    }
  }

  /** The evidence of all {@code nodes} together. */
  static TypeInferrer mergeNodes(List<SchemaNode> nodes, Map<SchemaNode, TypeInferrer> evidence) {
    TypeInferrer merged = new TypeInferrer();
    nodes.stream().map(evidence::get).filter(Objects::nonNull).forEach(merged::addAll);
    return merged;
  }

  private void addAll(TypeInferrer other) {
    kinds.addAll(other.kinds);
    traits.addAll(other.traits);
    ambiguousDates.addAll(other.ambiguousDates);
    unambiguousDates.putAll(other.unambiguousDates);
    integerDigits = Math.max(integerDigits, other.integerDigits);
    scale = Math.max(scale, other.scale);
  }

  /** A type that a later value could be rounded to rejects that value instead. */
  Column inferColumn(String name) {
    Column column = inferType(name);
    return switch (column.type()) {
      case DOUBLE, DECIMAL, DATE -> column.withRoundingRejected();
      default -> column;
    };
  }

  private Column inferType(String name) {
    return switch (kinds.size() == 1 ? kinds.iterator().next() : Kind.TEXT) {
      case BOOLEAN -> Column.of(name, ColumnType.BOOLEAN);
      case NUMBER -> addLeadingZeroCheck(inferNumberColumn(name));
      case DATE -> inferDateColumn(name);
      case TEXT -> Column.of(name, ColumnType.STRING);
    };
  }

  /** A spreadsheet's 1,234.5 or 2,5. Groups without a fraction may be a phone number or a list. */
  private String removeGroupSeparators(String text) {
    try {
      String plain = numberNormalizer.normalizeNumber(text);
      return plain.contains(".") ? plain : text;
    } catch (RsdException ambiguous) {
      return "";
    }
  }

  private boolean addNumber(String text, Matcher parts, boolean typed) {
    String point = parts.group("point");
    boolean exponent = parts.group("exponent") != null;
    if (exponent && point == null && !typed && !text.matches(".*[eE][+-].*")) {
      return false; // Such as the code 12E3.
    }
    BigDecimal number = new BigDecimal(text);
    boolean whole = point == null && !exponent;
    integerDigits = Math.max(integerDigits, number.precision() - number.scale());
    scale = Math.max(scale, number.stripTrailingZeros().scale());
    recordTrait(Trait.FRACTION, !whole);
    recordTrait(Trait.UNTYPED, !typed);

    recordTrait(Trait.EXCEEDS_LONG, whole && number.unscaledValue().bitLength() >= Long.SIZE);
    recordTrait(Trait.EXCEEDS_DOUBLE, ScalarCodec.exceedsDouble(number, exponent));
    return Double.isFinite(number.doubleValue());
  }

  private Column addLeadingZeroCheck(Column column) {
    return traits.contains(Trait.UNTYPED) && column.type() != ColumnType.STRING
        ? column.withLeadingZerosRejected()
        : column;
  }

  private Column inferNumberColumn(String name) {

    boolean fraction = traits.contains(Trait.FRACTION);
    if (!traits.contains(fraction ? Trait.EXCEEDS_DOUBLE : Trait.EXCEEDS_LONG)) {
      return Column.of(name, fraction ? ColumnType.DOUBLE : ColumnType.LONG);
    }
    int decimalScale =
        fraction
            ? Math.max(scale, Math.min(Column.DEFAULT_SCALE, Column.MAX_PRECISION - integerDigits))
            : 0;
    return integerDigits + decimalScale > Column.MAX_PRECISION
        ? Column.of(name, ColumnType.STRING)
        : new Column(name, ColumnType.DECIMAL, Column.MAX_PRECISION, decimalScale, null, "");
  }

  private boolean addDate(String text) {
    var dayFirst = LenientDateParser.tryParseDate(text, ZoneOffset.UTC, DayOrder.DAY_FIRST);
    var monthFirst = LenientDateParser.tryParseDate(text, ZoneOffset.UTC, DayOrder.MONTH_FIRST);
    recordTrait(Trait.TIME, text.contains(":"));
    if (dayFirst.isPresent() != monthFirst.isPresent()) {
      unambiguousDates.put(dayFirst.isPresent() ? DayOrder.DAY_FIRST : DayOrder.MONTH_FIRST, text);
    } else if (!dayFirst.equals(monthFirst) && ambiguousDates.size() < MAX_AMBIGUOUS_DATES) {
      ambiguousDates.add(text);
    }
    return dayFirst.isPresent() || monthFirst.isPresent();
  }

  /** Ambiguous dates such as 01/02/2024 need an unambiguous one that determines the pattern. */
  private Column inferDateColumn(String name) {
    ColumnType type = traits.contains(Trait.TIME) ? ColumnType.TIMESTAMP : ColumnType.DATE;
    if (unambiguousDates.isEmpty() && ambiguousDates.isEmpty()) {
      return Column.of(name, type);
    }
    Optional<DatePattern> pattern =
        unambiguousDates.size() == 1
            ? LenientDateParser.inferPattern(unambiguousDates.values().iterator().next())
                .filter(this::parsesAmbiguousDates)
            : Optional.empty();
    return pattern
        .map(found -> new Column(name, type, 0, 0, found.getText(), ""))
        .orElse(Column.of(name, ColumnType.STRING));
  }

  private boolean parsesAmbiguousDates(DatePattern pattern) {
    try {
      ambiguousDates.forEach(date -> pattern.parseTime(date, ZoneOffset.UTC));
      return true;
    } catch (RsdException e) {
      return false;
    }
  }

  private void recordTrait(Trait trait, boolean present) {
    if (present) {
      traits.add(trait);
    }
  }
}
