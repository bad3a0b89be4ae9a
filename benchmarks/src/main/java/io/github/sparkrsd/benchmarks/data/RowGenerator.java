package io.github.sparkrsd.benchmarks.data;

import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Generates each row from its id and the seed, so that no table is held in memory. */
public final class RowGenerator {
  private final List<Field> fields;
  private final long seed;

  public RowGenerator(RowSchema shape, long seed) {
    this.fields = shape.createFields();
    this.seed = seed;
  }

  /** The fields that readers select. */
  public List<Field> getColumns() {
    return fields.stream().filter(field -> field.type() != Field.Type.UNREAD).toList();
  }

  public List<Field> getColumns(String... names) {
    return fields.stream().filter(field -> List.of(names).contains(field.getName())).toList();
  }

  public List<@Nullable Object> generateValues(long id, List<Field> columns) {
    List<@Nullable Object> values = new ArrayList<>();
    for (Field column : columns) {
      values.add(generateValue(id, column));
    }
    return values;
  }

  /** Returns the checksum of the first {@code rowCount} rows. */
  public Checksum computeChecksum(int rowCount, List<Field> columns) {
    return Checksum.of(IntStream.range(0, rowCount).mapToObj(id -> generateValues(id, columns)));
  }

  /** The columns as the DDL of Spark's readers for nested data. */
  public static String toNestedDdl(List<Field> columns) {
    return formatDdl(buildTree(columns, column -> column.type().getSparkName()));
  }

  /** The {@code columns} argument of DuckDB's JSON reader, which accepts Spark's type names. */
  public static String toDuckDbColumns(List<Field> columns) {
    return buildTree(columns, column -> column.type().getSparkName()).entrySet().stream()
        .map(
            member ->
                member.getValue() instanceof Map<?, ?> struct
                    ? "%s: 'struct(%s)'".formatted(member.getKey(), formatDdl(struct))
                    : "%s: '%s'".formatted(member.getKey(), member.getValue()))
        .collect(Collectors.joining(", ", "{", "}"));
  }

  public static String toFlatDdl(List<Field> columns) {
    return columns.stream()
        .map(column -> column.getName() + " " + column.type().getSparkName())
        .collect(Collectors.joining(", "));
  }

  /** The rows {@code from} up to {@code to}, as nested maps. */
  List<Map<String, Object>> generateRecords(int from, int to) {
    return IntStream.range(from, to)
        .mapToObj(id -> buildTree(fields, field -> toSerializable(generateValue(id, field))))
        .toList();
  }

  private @Nullable Object generateValue(long id, Field field) {
    long fieldSeed = (seed * 31 + field.path().hashCode()) * 1_000_000_007L;
    return field.values().generateValue(id, new SplittableRandom(fieldSeed + id));
  }

  private static @Nullable Object toSerializable(@Nullable Object value) {
    return value instanceof Instant ? value.toString() : value;
  }

  private static String formatDdl(Map<?, ?> tree) {
    StringJoiner members = new StringJoiner(", ");
    tree.forEach(
        (name, type) ->
            members.add(
                name
                    + " "
                    + (type instanceof Map<?, ?> inner
                        ? "struct<" + formatDdl(inner) + ">"
                        : type)));
    return members.toString();
  }

  @SuppressWarnings("unchecked") // Every segment but the last maps to a map created here.
  private static Map<String, Object> buildTree(
      List<Field> fields, Function<Field, @Nullable Object> leaves) {
    Map<String, Object> root = new LinkedHashMap<>();
    for (Field field : fields) {
      String[] segments = field.path().split("/", -1);
      Map<String, Object> parent = root;
      for (int i = 0; i < segments.length - 1; i++) {
        parent =
            (Map<String, Object>)
                parent.computeIfAbsent(segments[i], segment -> new LinkedHashMap<>());
      }
      Object leaf = leaves.apply(field);
      if (leaf != null) {
        parent.put(field.getName(), leaf);
      }
    }
    return root;
  }
}
