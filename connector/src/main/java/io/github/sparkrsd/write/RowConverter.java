package io.github.sparkrsd.write;

import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.data.vector.Column;
import io.github.sparkrsd.runtime.data.vector.ColumnType;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Converts Spark's rows to values of the script's columns. Spark casts nothing under {@code
 * ACCEPT_ANY_SCHEMA}, and its casts would truncate: here a lossy conversion fails.
 */
record RowConverter(StructType schema, List<Column> columns, ZoneId zone) implements Serializable {
  private static final int MAX_QUOTED_LENGTH = 60;

  List<@Nullable Object> convertRow(InternalRow row) {
    List<@Nullable Object> values = new ArrayList<>(columns.size());
    for (int i = 0; i < columns.size(); i++) {
      DataType type = schema.fields()[i].dataType();
      Column column = columns.get(i);
      values.add(
          row.isNullAt(i) ? null : convertValue(row.get(i, type), type, column, column.name()));
    }
    return values;
  }

  private Object convertValue(Object value, DataType type, Column column, String path) {
    if (type instanceof StructType struct && column.type() == ColumnType.STRUCT) {
      return convertStruct((InternalRow) value, struct, column, path);
    } else if (type instanceof ArrayType array && column.type() == ColumnType.ARRAY) {
      return convertArray((ArrayData) value, array.elementType(), column.getElement(), path);
    } else if (type instanceof MapType map && column.type() == ColumnType.MAP) {
      return convertMap((MapData) value, map, column, path);
    } else if (type.typeName().equals("variant")
        && (column.type() == ColumnType.VARIANT || column.type() == ColumnType.STRING)) {
      return value.toString();
    }
    Object scalar = toScalar(value, type);
    Object converted = scalar == null ? null : convertScalar(scalar, column);
    if (converted == null) {
      String quoted =
          scalar == null ? "" : " '" + StringUtils.abbreviate("" + scalar, MAX_QUOTED_LENGTH) + "'";
      throw RsdException.ofFatal(
          "Cannot write the %s value%s to column '%s' of type %s. Cast it explicitly."
              .formatted(type.catalogString(), quoted, path, column.toDdl()));
    }
    return converted;
  }

  private Map<String, @Nullable Object> convertStruct(
      InternalRow row, StructType type, Column column, String path) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    for (int i = 0; i < type.size(); i++) {
      StructField field = type.fields()[i];
      int index = column.findFieldIndex(field.name());
      if (index < 0 || fields.containsKey(column.children().get(index).name())) {
        throw RsdException.ofFatal(
            "The field '%s' is repeated, or is not a field of column '%s' of type %s."
                .formatted(field.name(), path, column.toDdl()));
      }
      Column child = column.children().get(index);
      DataType fieldType = field.dataType();
      fields.put(
          child.name(),
          row.isNullAt(i)
              ? null
              : convertValue(row.get(i, fieldType), fieldType, child, path + "." + child.name()));
    }
    return fields;
  }

  private List<@Nullable Object> convertArray(
      ArrayData array, DataType elementType, Column element, String path) {
    List<@Nullable Object> elements = new ArrayList<>(array.numElements());
    for (int i = 0; i < array.numElements(); i++) {
      elements.add(
          array.isNullAt(i)
              ? null
              : convertValue(array.get(i, elementType), elementType, element, path));
    }
    return elements;
  }

  private Map<Object, @Nullable Object> convertMap(
      MapData map, MapType type, Column column, String path) {
    var keys =
        convertArray(map.keyArray(), type.keyType(), Column.of(path, ColumnType.STRING), path);
    var values = convertArray(map.valueArray(), type.valueType(), column.getElement(), path);
    Map<Object, @Nullable Object> entries = new LinkedHashMap<>();
    for (int i = 0; i < keys.size(); i++) {
      entries.put(Objects.requireNonNull(keys.get(i)), values.get(i));
    }
    return entries;
  }

  /** Returns null for a type that no scalar column accepts, such as an interval. */
  private @Nullable Object toScalar(Object value, DataType type) {
    if (type instanceof DateType) {
      return LocalDate.ofEpochDay((Integer) value);
    } else if (type instanceof TimestampType) {
      return DateTimeUtils.microsToInstant((Long) value);
    } else if (type instanceof TimestampNTZType) {
      return DateTimeUtils.microsToLocalDateTime((Long) value);
    } else if (value instanceof UTF8String) {
      return value.toString();
    } else if (value instanceof Decimal decimal) {
      return decimal.toJavaBigDecimal();
    }
    boolean isNumber = value instanceof Number && type instanceof NumericType;
    return isNumber || value instanceof Boolean || value instanceof byte[] ? value : null;
  }

  /** Returns null if {@code column} cannot represent {@code value}. */
  private @Nullable Object convertScalar(Object value, Column column) {
    try {
      return switch (column.type()) {
        case STRING -> toText(value);
        case LONG -> toLong(value, column.bitWidth());
        case DOUBLE -> value instanceof Double ? value : toDouble(toDecimal(value));
        case DECIMAL -> toDecimal(value);
        case BOOLEAN -> toBoolean(value);
        case DATE -> value instanceof byte[] ? null : LocalDate.parse(value.toString());
        case TIMESTAMP -> toInstant(value);
        case BINARY -> value instanceof byte[] ? value : null;
        case STRUCT, ARRAY, MAP, VARIANT -> null;
      };
    } catch (ArithmeticException | NumberFormatException | DateTimeException e) {
      return null;
    }
  }

  private static @Nullable String toText(Object value) {
    if (value instanceof Number) {
      return toDecimal(value).toPlainString();
    }
    return value instanceof byte[] ? null : value.toString();
  }

  private static BigDecimal toDecimal(Object value) {
    return new BigDecimal(value.toString());
  }

  /** Null if rounding to a double would change one of the digits of {@code number}. */
  private static @Nullable Double toDouble(BigDecimal number) {
    double rounded = number.doubleValue();
    MathContext digits = new MathContext(number.stripTrailingZeros().precision());
    return new BigDecimal(rounded, digits).compareTo(number) == 0 ? rounded : null;
  }

  private static @Nullable Long toLong(Object value, int bitWidth) {
    long number = value instanceof Long exact ? exact : toDecimal(value).longValueExact();
    long signBits = number >> (bitWidth - 1);
    return signBits == 0 || signBits == -1 ? number : null;
  }

  private static @Nullable Boolean toBoolean(Object value) {
    return switch (value.toString().toLowerCase(Locale.ROOT)) {
      case "true" -> true;
      case "false" -> false;
      default -> null;
    };
  }

  private @Nullable Instant toInstant(Object value) {
    if (value instanceof LocalDate date) {
      return date.atStartOfDay(zone).toInstant();
    } else if (value instanceof LocalDateTime dateTime) {
      return dateTime.atZone(zone).toInstant();
    } else if (value instanceof String text) {
      scala.Option<Object> micros =
          DateTimeUtils.stringToTimestamp(UTF8String.fromString(text), zone);
      return micros.isDefined() ? DateTimeUtils.microsToInstant((Long) micros.get()) : null;
    }
    return value instanceof Instant instant ? instant : null;
  }
}
