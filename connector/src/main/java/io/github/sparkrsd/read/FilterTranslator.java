package io.github.sparkrsd.read;

import io.github.sparkrsd.runtime.data.vector.Column;
import io.github.sparkrsd.runtime.pushdown.Condition;
import io.github.sparkrsd.runtime.pushdown.Condition.Operator;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.sources.EqualNullSafe;
import org.apache.spark.sql.sources.EqualTo;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.sources.GreaterThan;
import org.apache.spark.sql.sources.GreaterThanOrEqual;
import org.apache.spark.sql.sources.In;
import org.apache.spark.sql.sources.LessThan;
import org.apache.spark.sql.sources.LessThanOrEqual;
import org.apache.spark.sql.sources.Not;
import org.apache.spark.sql.sources.Or;

/** Translates Spark's data source filters to conditions. */
final class FilterTranslator {
  private static final Pattern SINGLE_NAME = Pattern.compile("[^.`]*|`([^`]++|``)*+`");

  private final Map<String, Column> columns;

  FilterTranslator(Map<String, Column> columns) {
    this.columns = columns;
  }

  /** The condition equivalent to {@code filter}, if there is one. */
  Optional<Condition> toCondition(Filter filter) {
    if (filter instanceof EqualTo f) {
      return createCondition(f.attribute(), Operator.IN, f.value());
    } else if (filter instanceof EqualNullSafe f && f.value() != null) {
      return createCondition(f.attribute(), Operator.IN, f.value());
    } else if (filter instanceof In f) {
      return createCondition(f.attribute(), Operator.IN, f.values());
    } else if (filter instanceof GreaterThan f) {
      return createCondition(f.attribute(), Operator.GREATER, f.value());
    } else if (filter instanceof GreaterThanOrEqual f) {
      return createCondition(f.attribute(), Operator.GREATER_OR_EQUAL, f.value());
    } else if (filter instanceof LessThan f) {
      return createCondition(f.attribute(), Operator.LESS, f.value());
    } else if (filter instanceof LessThanOrEqual f) {
      return createCondition(f.attribute(), Operator.LESS_OR_EQUAL, f.value());
    } else if (filter instanceof Not f
        && f.child() instanceof EqualTo equalTo
        && equalTo.value() instanceof Boolean flag) {
      return createCondition(equalTo.attribute(), Operator.IN, !flag);
    } else if (filter instanceof Or f) {
      return toCondition(f.left())
          .flatMap(left -> toCondition(f.right()).flatMap(right -> mergeDisjuncts(left, right)));
    }
    return Optional.empty();
  }

  /** The columns that {@code filter} references. */
  List<String> getReferencedColumns(Filter filter) {
    return Arrays.stream(filter.references())
        .flatMap(reference -> findColumn(reference).stream())
        .map(Column::name)
        .toList();
  }

  private Optional<Condition> createCondition(
      String attribute, Operator operator, Object... values) {
    Column column = findColumn(attribute).orElse(null);
    if (column == null || !column.type().isComparable()) {
      return Optional.empty();
    }
    List<Object> converted =
        Arrays.stream(values)
            .filter(Objects::nonNull)
            .map(
                value ->
                    SparkTypes.toConditionValue(
                        column, CatalystTypeConverters.convertToCatalyst(value)))
            .toList();
    // A comparison with null is true for no row, like an empty list.
    return Optional.of(
        new Condition(column.name(), converted.isEmpty() ? Operator.IN : operator, converted));
  }

  private static Optional<Condition> mergeDisjuncts(Condition a, Condition b) {
    if (!a.column().equals(b.column())
        || a.operator() != Operator.IN
        || b.operator() != Operator.IN) {
      return Optional.empty();
    }
    List<Object> values = Stream.concat(a.values().stream(), b.values().stream()).toList();
    return Optional.of(new Condition(a.column(), Operator.IN, values));
  }

  /**
   * Empty for a field of a struct, whose reference has a dot outside backticks. Spark quotes names
   * that contain special characters, such as dots or colons, with backticks.
   */
  private Optional<Column> findColumn(String reference) {
    if (!SINGLE_NAME.matcher(reference).matches()) {
      return Optional.empty();
    }
    return Optional.ofNullable(
        columns.get(
            reference.startsWith("`")
                ? reference.substring(1, reference.length() - 1).replace("``", "`")
                : reference));
  }
}
