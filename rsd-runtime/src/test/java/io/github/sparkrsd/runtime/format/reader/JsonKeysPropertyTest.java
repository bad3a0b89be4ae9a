package io.github.sparkrsd.runtime.format.reader;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sparkrsd.runtime.format.Format;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A value is found under its own key, however alike the keys are and however they are spaced. */
class JsonKeysPropertyTest {
  private static final List<String> SPACES = List.of("", "", " ", "\r\n\t", " ".repeat(300));

  static IntStream getKeyLengths() {
    return IntStream.rangeClosed(1, 40);
  }

  @ParameterizedTest
  @MethodSource("getKeyLengths")
  void distinguishesKeysThatDifferInOneCharacter(int length) {
    Random random = new Random(length);
    String selectedKey = "k".repeat(length);
    StringJoiner json = new StringJoiner(",", "[", "]");
    List<String> expected = new ArrayList<>();
    String layout = createLayout(random);
    for (int row = 0; row < 1000; row++) {
      layout = random.nextInt(8) == 0 ? createLayout(random) : layout;
      StringJoiner members = new StringJoiner(",", "{", "}");
      if (random.nextInt(4) == 0) {
        members.add(layout.formatted(createSimilarKey(selectedKey, random), -1));
      }
      json.add(members.add(layout.formatted(selectedKey, row)).toString());
      expected.add(String.valueOf(row));
    }
    RowReader reader = RowReader.of(ReadResult.createSpec(Format.JSON, "$.", selectedKey));

    assertThat(ReadResult.of(reader, ReadResult.createBody(json.toString())).getLines())
        .isEqualTo(expected);
    assertThat(
            ReadResult.of(reader, ReadResult.createStreamedBody(json.toString().getBytes(UTF_8)))
                .getLines())
        .isEqualTo(expected);
  }

  private static String createSimilarKey(String key, Random random) {
    int at = random.nextInt(key.length() + 1);
    return new StringBuilder(key).replace(at, at + 1, "x").toString();
  }

  private static String createLayout(Random random) {
    return createWhitespace(random)
        + "\"%s\""
        + createWhitespace(random)
        + ":"
        + createWhitespace(random)
        + "%s"
        + createWhitespace(random);
  }

  private static String createWhitespace(Random random) {
    return SPACES.get(random.nextInt(SPACES.size()));
  }
}
