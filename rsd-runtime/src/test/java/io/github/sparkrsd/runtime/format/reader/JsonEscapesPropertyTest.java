package io.github.sparkrsd.runtime.format.reader;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sparkrsd.runtime.format.Format;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Text reads the same however it is escaped, and wherever a buffer ends. */
class JsonEscapesPropertyTest {
  private record Encoding(String json, String text) {}

  private static final List<Encoding> ENCODINGS =
      List.of(
          new Encoding("a", "a"),
          new Encoding("plain words", "plain words"),
          new Encoding("é大🙂", "é大🙂"),
          new Encoding("\\\"", "\""),
          new Encoding("\\\\", "\\"),
          new Encoding("\\/\\b\\f\\n\\r\\t", "/\b\f\n\r\t"),
          new Encoding("\\ud83d \\ude42", "? ?"),
          new Encoding("\\ud83d\\n", "?\n"),
          new Encoding("\\u0000", "\0"),
          new Encoding("\\u00E9", "é"),
          new Encoding("\\u5927", "大"),
          new Encoding("\\ud83d\\uDE42", "🙂"));

  @Test
  void escapedTextIsReadExactly() {
    Random random = new Random(1);
    List<String> rows = new ArrayList<>();
    List<String> expected = new ArrayList<>();
    for (int row = 0; row < 5000; row++) {
      List<Encoding> parts =
          random.ints(random.nextInt(40), 0, ENCODINGS.size()).mapToObj(ENCODINGS::get).toList();
      rows.add(parts.stream().map(Encoding::json).collect(joining("", "{\"s\":\"", "\"}")));
      expected.add(parts.stream().map(Encoding::text).collect(joining()));
    }
    String json = "[" + String.join(",", rows) + "]";
    RowReader reader = RowReader.of(ReadResult.createSpec(Format.JSON, "$.", "s"));

    assertThat(ReadResult.of(reader, ReadResult.createBody(json)).getLines()).isEqualTo(expected);
    assertThat(
            ReadResult.of(reader, ReadResult.createStreamedBody(json.getBytes(UTF_8))).getLines())
        .isEqualTo(expected);
  }
}
