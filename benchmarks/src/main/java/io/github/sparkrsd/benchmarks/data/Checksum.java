package io.github.sparkrsd.benchmarks.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/** The number of rows and the sum of their CRCs, which is the same in any order. */
public record Checksum(long rowCount, long crcSum) {
  /** Computes the expected checksum, from generated rows. */
  public static Checksum of(Stream<List<@Nullable Object>> rows) {
    var sums = rows.mapToLong(Checksum::computeCrc).summaryStatistics();
    return new Checksum(sums.getCount(), sums.getSum());
  }

  /** Computes the actual checksum, in Spark. */
  public static Checksum of(Dataset<Row> rows) {
    String cells =
        Arrays.stream(rows.schema().fields())
            .map(Checksum::toSqlText)
            .collect(Collectors.joining(", "));
    Row sums =
        rows.selectExpr("count(*)", "coalesce(sum(crc32(concat_ws('|', " + cells + "))), 0)")
            .first();
    return new Checksum(sums.getLong(0), sums.getLong(1));
  }

  private static String toSqlText(StructField column) {
    String value =
        column.dataType().equals(DataTypes.TimestampType)
            ? "unix_millis(" + column.name() + ")"
            : column.name();
    return "coalesce(string(" + value + "), 'null')";
  }

  private static long computeCrc(List<@Nullable Object> row) {
    StringJoiner text = new StringJoiner("|");
    for (Object value : row) {
      text.add(
          value instanceof Instant time
              ? Long.toString(time.toEpochMilli())
              : String.valueOf(value));
    }
    CRC32 crc = new CRC32();
    crc.update(text.toString().getBytes(UTF_8));
    return crc.getValue();
  }
}
