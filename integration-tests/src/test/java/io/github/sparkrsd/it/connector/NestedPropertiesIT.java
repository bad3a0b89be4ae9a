package io.github.sparkrsd.it.connector;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sparkrsd.it.support.SparkTestBase;
import io.github.sparkrsd.testing.Response;
import io.github.sparkrsd.testing.Rsd;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nested columns equal those of {@code spark.read.json}, on generated schemas and documents. */
class NestedPropertiesIT extends SparkTestBase {
  private static final int COLUMN_COUNT = 10;
  private static final int ROW_COUNT = 200;
  private static final List<String> SCALAR_TYPES =
      List.of(
          "string",
          "string",
          "bigint",
          "int",
          "smallint",
          "double",
          "float",
          "decimal(25,4)",
          "boolean",
          "date",
          "timestamp",
          "binary");
  private static final List<String> STRING_PARTS =
      List.of(
          "a", " ", "ø", "😀", "\\n", "\\\"", "\\\\", "\\u00e9", "\\ud83d\\ude00", "\\u0001", "]}");

  private final Random random = new Random();

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5, 6})
  void matchesSparksJsonReader(long seed) throws IOException {
    random.setSeed(seed);
    StructType schema = StructType.fromDDL(generateFields("c", COLUMN_COUNT, " ", 3));
    List<String> rows =
        IntStream.range(0, ROW_COUNT).mapToObj(row -> generateObject(schema)).toList();
    Path file = Files.write(directory.resolve("rows.json"), rows);
    byte[] body = ("{\"data\":[" + String.join(",", rows) + "]}").getBytes(UTF_8);
    api.onPath("/rows", Response.ofBytes("application/json", body));
    Rsd script =
        Rsd.ofColumns(schema.fieldNames())
            .withAttribute("URI", api.getUrl("/rows"))
            .withAttribute("JSONPath", "$.data");

    Dataset<Row> actual = createReader("script", script.toText()).schema(schema).load();
    Dataset<Row> expected =
        spark.read().schema(schema).option("mode", "FAILFAST").json(file.toString());

    assertThat(actual.schema()).isEqualTo(expected.schema());
    String prunedFields =
        joinGenerated(
            COLUMN_COUNT,
            i -> "'p" + i + "'," + generatePath("c" + i, schema.fields()[i].dataType()));
    for (String projection : List.of("struct(*)", "named_struct(" + prunedFields + ")")) {
      assertThat(collectRows(actual.selectExpr("to_json(" + projection + ")")))
          .hasSize(ROW_COUNT)
          .isEqualTo(collectRows(expected.selectExpr("to_json(" + projection + ")")));
    }
  }

  private String generateFields(String prefix, int count, String separator, int depth) {
    return joinGenerated(count, i -> prefix + i + separator + generateType(depth));
  }

  private String generateType(int depth) {
    return switch (depth == 0 ? -1 : random.nextInt(5)) {
      case 0, 1 -> "struct<" + generateFields("f", 1 + random.nextInt(4), ":", depth - 1) + ">";
      case 2 -> "array<" + generateType(depth - 1) + ">";
      case 3 -> "map<string," + generateType(depth - 1) + ">";
      default -> chooseElement(SCALAR_TYPES);
    };
  }

  /** An expression for one nested field of {@code path}. */
  private String generatePath(String path, DataType type) {
    if (type instanceof StructType struct) {
      StructField field = chooseElement(List.of(struct.fields()));
      return generatePath(path + "." + field.name(), field.dataType());
    } else if (type instanceof ArrayType array
        && array.elementType() instanceof StructType struct) {
      return path + "." + chooseElement(List.of(struct.fieldNames()));
    } else if (type instanceof MapType map) {
      return generatePath("try_element_at(" + path + ", 'k0')", map.valueType());
    }
    return path;
  }

  /** The members are shuffled, some are absent, and some are unknown. */
  private String generateObject(StructType type) {
    List<String> members = new ArrayList<>();
    for (StructField field : type.fields()) {
      if (random.nextInt(8) > 0) {
        members.add(formatMember(field.name(), generateValue(field.dataType())));
      }
    }
    if (random.nextInt(4) == 0) {
      members.add(formatMember("unknown", "{\"f0\":[1e5," + generateString() + "]}"));
      Collections.shuffle(members, random);
    }
    return "{" + String.join(",", members) + "}";
  }

  private String generateValue(DataType type) {
    if (random.nextInt(10) == 0) {
      return "null";
    } else if (type instanceof StructType struct) {
      return generateObject(struct);
    } else if (type instanceof ArrayType array) {
      return "[" + joinGenerated(random.nextInt(4), i -> generateValue(array.elementType())) + "]";
    } else if (type instanceof MapType map) {
      return "{"
          + joinGenerated(
              random.nextInt(3), i -> formatMember("k" + i, generateValue(map.valueType())))
          + "}";
    }
    return type.equals(DataTypes.StringType) ? generateString() : generateScalar(type);
  }

  private String generateScalar(DataType type) {
    return switch (type.simpleString()) {
      case "bigint" -> String.valueOf(random.nextLong() >> random.nextInt(64));
      case "int" -> String.valueOf(random.nextInt());
      case "smallint" -> String.valueOf((short) random.nextInt());
      case "double", "float" ->
          String.valueOf(random.nextGaussian() * Math.pow(10, random.nextInt(24) - 12));
      case "boolean" -> String.valueOf(random.nextBoolean());
      case "date" -> "\"" + LocalDate.ofEpochDay(random.nextInt(30_000)) + "\"";
      case "timestamp" ->
          DateTimeFormatter.ofPattern("\"uuuu-MM-dd'T'HH:mm:ss.SSSXXX\"")
              .format(
                  Instant.ofEpochMilli(random.nextLong(2_000_000_000_000L))
                      .atOffset(ZoneOffset.ofHours(random.nextInt(20) - 10)));
      case "binary" ->
          "\"" + Base64.getEncoder().encodeToString(generateString().getBytes(UTF_8)) + "\"";
      default -> BigDecimal.valueOf(random.nextLong(), random.nextInt(5)).toPlainString();
    };
  }

  private String generateString() {
    return IntStream.range(0, random.nextInt(4))
        .mapToObj(i -> chooseElement(STRING_PARTS))
        .collect(Collectors.joining("", "\"", "\""));
  }

  private String formatMember(String name, String value) {
    return "\"" + name + (random.nextInt(12) == 0 ? "\" : " : "\":") + value;
  }

  private <T> T chooseElement(List<T> candidates) {
    return candidates.get(random.nextInt(candidates.size()));
  }

  private static String joinGenerated(int count, IntFunction<String> generator) {
    return IntStream.range(0, count).mapToObj(generator).collect(Collectors.joining(","));
  }
}
