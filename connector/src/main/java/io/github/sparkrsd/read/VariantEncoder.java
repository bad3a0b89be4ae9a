package io.github.sparkrsd.read;

import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.data.vector.ColumnType;
import io.github.sparkrsd.runtime.data.vector.SliceColumn;
import io.github.sparkrsd.runtime.data.vector.TextColumnBuilder;
import io.github.sparkrsd.runtime.data.vector.TypedColumn;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;

/** Encodes JSON text as Spark's variant. Uses reflection, because Spark 3.5 lacks the classes. */
final class VariantEncoder {
  private static final Method PARSE_JSON =
      findMethod("VariantBuilder", "parseJson", String.class, boolean.class);
  private static final Method GET_VALUE = findMethod("Variant", "getValue");
  private static final Method GET_METADATA = findMethod("Variant", "getMetadata");

  private VariantEncoder() {}

  /** Returns the children of a variant vector: the binary values, then their metadata. */
  static List<TypedColumn> encodeColumn(String path, TypedColumn json, int rowCount) {
    TextColumnBuilder values = new TextColumnBuilder();
    TextColumnBuilder metadata = new TextColumnBuilder();
    try {
      for (int row = 0; row < rowCount; row++) {
        if (!json.isNull(row)) {
          Object variant = PARSE_JSON.invoke(null, json.getValue(row), true);
          setBytes(values, row, (byte[]) GET_VALUE.invoke(variant));
          setBytes(metadata, row, (byte[]) GET_METADATA.invoke(variant));
        }
      }
    } catch (InvocationTargetException e) {
      throw RsdException.ofFatal(
              "Cannot convert column '%s' to variant: a value has a number that is not finite, or exceeds Spark's size limit. Declare the column as string."
                  .formatted(path))
          .withCause(e);
    } catch (IllegalAccessException e) {
      throw new LinkageError(e.getMessage(), e);
    }
    return List.of(
        new SliceColumn(ColumnType.BINARY, values.build(rowCount)),
        new SliceColumn(ColumnType.BINARY, metadata.build(rowCount)));
  }

  private static void setBytes(TextColumnBuilder column, int row, byte[] bytes) {
    column.setValue(row, bytes, 0, bytes.length);
  }

  private static Method findMethod(String className, String name, Class<?>... parameterTypes) {
    try {
      return Class.forName("org.apache.spark.types.variant." + className)
          .getMethod(name, parameterTypes);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(className + "." + name, e);
    }
  }
}
