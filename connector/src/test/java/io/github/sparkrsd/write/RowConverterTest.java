package io.github.sparkrsd.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sparkrsd.read.SparkTypes;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class RowConverterTest {
  @Test
  void losslessConversionsSucceed() {
    assertThat(convertValue(3.0, "double", "int")).isEqualTo(3L);
    assertThat(convertValue(0.1f, "float", "double")).isEqualTo(0.1);
    assertThat(convertValue(7, "int", "string")).isEqualTo("7");
    assertThat(convertValue("2020-02-29", "string", "date")).isEqualTo(LocalDate.of(2020, 2, 29));
    assertThat(convertValue("2020-02-29 01:00:00", "string", "timestamp"))
        .isEqualTo(Instant.parse("2020-02-29T00:00:00Z"));
    assertThat(convertValue(RowFactory.create("4"), "struct<B:string>", "struct<a:int,b:int>"))
        .isEqualTo(Map.of("b", 4L));
    assertThat(convertValue(new Object[] {1, 2}, "array<int>", "array<string>"))
        .isEqualTo(List.of("1", "2"));
  }

  @Test
  void lossyConversionsFail() {
    assertThatThrownBy(() -> convertValue(3.5, "double", "int")).hasMessageContaining("'3.5'");
    assertThatThrownBy(() -> convertValue((1L << 53) + 1, "long", "double"))
        .hasMessageContaining("'c'");
    assertThatThrownBy(() -> convertValue(1L << 31, "long", "int")).hasMessageContaining("'c'");
    assertThatThrownBy(() -> convertValue(Instant.EPOCH, "timestamp", "date"))
        .hasMessageContaining("'c'");
    assertThatThrownBy(() -> convertValue(RowFactory.create(1), "struct<x:int>", "struct<a:int>"))
        .hasMessageContaining("'x'");
  }

  private static @Nullable Object convertValue(Object value, String sourceType, String targetType) {
    StructType schema = StructType.fromDDL("c " + sourceType);
    Object row =
        CatalystTypeConverters.createToCatalystConverter(schema).apply(RowFactory.create(value));
    return new RowConverter(
            schema,
            SparkTypes.toColumns(StructType.fromDDL("c " + targetType)),
            ZoneOffset.ofHours(1))
        .convertRow((InternalRow) row)
        .get(0);
  }
}
