package io.github.sparkrsd.runtime.format.reader;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.github.sparkrsd.runtime.common.io.Body;
import io.github.sparkrsd.runtime.format.Format;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Random documents and row paths give the rows that a tree gives, in JSON and in XML. */
class FlatteningPropertyTest {
  private static final List<List<String>> ARRAYS =
      List.of(List.of(), List.of("a"), List.of("b"), List.of("a", "a"), List.of("a", "b"));
  private static final List<String> TEXTS =
      List.of("", "x", "é東😀", "a \"b\" \\ <&>", "a text that is longer than eight bytes");

  @Test
  void smallDocuments() throws IOException {
    for (int seed = 0; seed < 400; seed++) {
      Random random = new Random(seed);
      assertMatchesOracle(seed, createObject(random, 0, 4), random.nextInt(1, 32), random);
    }
  }

  @Test
  void documentsOfSeveralBatches() throws IOException {
    for (int levels : new int[] {0b10, 0b1000, 0b1010, 0b1011, 0b11010}) {
      Random random = new Random(levels);
      Map<String, @Nullable Object> root = new LinkedHashMap<>();
      List<Object> parents = new ArrayList<>();
      IntStream.range(0, 5000).forEach(i -> parents.add(createObject(random, 1, 4)));
      Map<String, @Nullable Object> large = new LinkedHashMap<>();
      large.put("a", IntStream.range(0, 9000).mapToObj(i -> createObject(random, 2, 0)).toList());
      large.put("v", "after its children");
      parents.add(2500, large);
      root.put("a", parents);
      root.put("v", "after the rows");
      assertMatchesOracle(levels, root, levels, random);
    }
  }

  private static void assertMatchesOracle(
      int seed, Map<String, ?> root, int levelBits, Random random) throws IOException {
    List<List<String>> levels =
        IntStream.range(0, ARRAYS.size())
            .filter(i -> (levelBits >> i & 1) == 1)
            .mapToObj(ARRAYS::get)
            .toList();
    List<List<String>> fields = new ArrayList<>();
    for (List<String> array : ARRAYS) {
      if (levels.stream()
          .anyMatch(level -> String.join("", level).startsWith(String.join("", array)))) {
        Stream.of("v", "w")
            .forEach(name -> fields.add(Stream.concat(array.stream(), Stream.of(name)).toList()));
      }
    }
    List<List<String>> expected = new TreeOracle(levels, fields).computeRows(root);
    ObjectWriter writer =
        random.nextBoolean()
            ? new JsonMapper().writer()
            : new JsonMapper().writerWithDefaultPrettyPrinter();
    byte[] json = writer.writeValueAsBytes(root);
    RowReader reader = createReader(Format.JSON, levels, fields);
    assertThat(ReadResult.of(reader, Body.of(json)).rows()).as("seed %d", seed).isEqualTo(expected);
    assertThat(ReadResult.of(reader, ReadResult.createStreamedBody(json)).rows())
        .as("seed %d", seed)
        .isEqualTo(expected);
    Body xml =
        ReadResult.createBody(
            "<json xmlns:i='http://www.w3.org/2001/XMLSchema-instance'>" + toXml(root) + "</json>");
    assertThat(ReadResult.of(createReader(Format.XML, levels, fields), xml).rows())
        .as("seed %d", seed)
        .isEqualTo(expected);
  }

  private static RowReader createReader(
      Format format, List<List<String>> levels, List<List<String>> fields) {
    Function<List<String>, String> path = steps -> "/json/" + String.join("/", steps);
    String rowPath = levels.stream().map(path).collect(Collectors.joining(";"));
    return RowReader.of(
        ReadResult.createSpec(format, rowPath, fields.stream().map(path).toArray(String[]::new)));
  }

  private static Map<String, @Nullable Object> createObject(
      Random random, int depth, int maxLength) {
    List<String> names =
        new ArrayList<>(depth < 2 ? List.of("v", "w", "a", "b", "z") : List.of("v", "w", "z"));
    if (random.nextInt(4) == 0) {
      Collections.shuffle(names, random);
    }
    Map<String, @Nullable Object> object = new LinkedHashMap<>();
    for (String name : names) {
      if (random.nextInt(6) == 0) {
        continue;
      }
      if (name.equals("a") || name.equals("b")) {
        object.put(
            name,
            IntStream.range(0, random.nextInt(maxLength))
                .mapToObj(i -> createObject(random, depth + 1, maxLength))
                .toList());
      } else {
        object.put(name, createScalar(random));
      }
    }
    return object;
  }

  private static @Nullable Object createScalar(Random random) {
    return switch (random.nextInt(6)) {
      case 0 -> null;
      case 1 -> random.nextLong() >> random.nextInt(64);
      case 2 -> random.nextGaussian() * Math.pow(10, random.nextInt(-9, 9));
      case 3 -> random.nextBoolean();
      default -> TEXTS.get(random.nextInt(TEXTS.size()));
    };
  }

  private static String toXml(Map<?, ?> object) {
    StringBuilder xml = new StringBuilder();
    object.forEach(
        (name, value) -> {
          if (value instanceof List<?> elements) {
            elements.forEach(
                each -> xml.append("<" + name + ">" + toXml((Map<?, ?>) each) + "</" + name + ">"));
          } else if (value == null) {
            xml.append("<" + name + " i:nil='true'/>");
          } else {
            xml.append(
                "<"
                    + name
                    + ">"
                    + value.toString().replace("&", "&amp;").replace("<", "&lt;")
                    + "</"
                    + name
                    + ">");
          }
        });
    return xml.toString();
  }
}
