package io.github.sparkrsd.read;

import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.data.vector.Column;
import io.github.sparkrsd.runtime.data.vector.DdlParser;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Converts columns and values between the runtime's types and Spark's. */
public final class SparkTypes {
  private SparkTypes() {}

  public static StructType toSchema(List<Column> columns) {
    return new StructType(
        columns.stream().map(SparkTypes::toStructField).toArray(StructField[]::new));
  }

  public static DataType toDataType(Column column) {
    return switch (column.type()) {
      case STRING -> DataTypes.StringType;
      case LONG ->
          switch (column.bitWidth()) {
            case Byte.SIZE -> DataTypes.ByteType;
            case Short.SIZE -> DataTypes.ShortType;
            case Integer.SIZE -> DataTypes.IntegerType;
            default -> DataTypes.LongType;
          };
      case DOUBLE -> column.bitWidth() == Float.SIZE ? DataTypes.FloatType : DataTypes.DoubleType;
      case DECIMAL -> DataTypes.createDecimalType(column.precision(), column.scale());
      case BOOLEAN -> DataTypes.BooleanType;
      case DATE -> DataTypes.DateType;
      case TIMESTAMP -> DataTypes.TimestampType;
      case BINARY -> DataTypes.BinaryType;
      case STRUCT -> toSchema(column.children());
      case ARRAY -> DataTypes.createArrayType(toDataType(column.getElement()));
      case MAP -> DataTypes.createMapType(DataTypes.StringType, toDataType(column.getElement()));
      case VARIANT -> getVariantType();
    };
  }

  /** The inverse of {@link #toSchema}. Fails for a type that no column can have. */
  public static List<Column> toColumns(StructType schema) {
    return Arrays.stream(schema.fields())
        .map(
            field ->
                toColumn(field.name(), field.dataType())
                    .withDescription(
                        field.getComment().isDefined() ? field.getComment().get() : ""))
        .toList();
  }

  private static Column toColumn(String name, DataType type) {
    if (type instanceof StructType struct) {
      return Column.ofStruct(name, toColumns(struct));
    } else if (type instanceof ArrayType array) {
      return Column.ofArray(name, toColumn(name, array.elementType()));
    } else if (type instanceof MapType map && map.keyType().equals(DataTypes.StringType)) {
      return Column.ofMap(name, toColumn(name, map.valueType()));
    }
    try {
      return DdlParser.parseType(name, type.catalogString());
    } catch (RsdException e) {
      throw RsdException.ofFatal(
          "The field '%s' has the type %s, which the rsd source does not support."
              .formatted(name, type.catalogString()));
    }
  }

  /** Returns {@code declared} with only the struct fields that {@code required} has. */
  static Column pruneColumn(Column declared, DataType required) {
    return declared.children().isEmpty()
        ? declared
        : declared.withChildren(toColumn(declared.name(), required).children());
  }

  static boolean isVariant(DataType type) {
    return type.getClass().getName().startsWith("org.apache.spark.sql.types.VariantType");
  }

  /** Looked up by name, because the class does not exist in Spark 3.5. */
  private static DataType getVariantType() {
    try {
      return (DataType) DataTypes.class.getField("VariantType").get(null);
    } catch (ReflectiveOperationException e) {
      throw RsdException.ofFatal(
          "The type variant requires Spark 4. Declare the column as string to get its JSON text.");
    }
  }

  /**
   * Converts {@code internal} from Spark's internal representation to that of a condition value.
   */
  public static Object toConditionValue(Column column, Object internal) {
    return switch (column.type()) {
      case STRING -> internal.toString();
      case DECIMAL -> ((Decimal) internal).toJavaBigDecimal();
      case DATE -> LocalDate.ofEpochDay((Integer) internal);
      case TIMESTAMP -> Instant.EPOCH.plus((Long) internal, ChronoUnit.MICROS);
      case LONG -> ((Number) internal).longValue();
      case DOUBLE ->
          internal instanceof Float number ? Double.valueOf(number.toString()) : internal;
      case BOOLEAN, BINARY, STRUCT, ARRAY, MAP, VARIANT -> internal;
    };
  }

  public static ZoneId getSessionZone(SparkSession session) {
    return DateTimeUtils.getZoneId(session.conf().get("spark.sql.session.timeZone"));
  }

  private static StructField toStructField(Column column) {
    StructField field = DataTypes.createStructField(column.name(), toDataType(column), true);
    return column.description().isBlank() ? field : field.withComment(column.description());
  }
}
