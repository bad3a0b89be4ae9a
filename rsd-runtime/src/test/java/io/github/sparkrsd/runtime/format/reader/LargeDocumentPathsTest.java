package io.github.sparkrsd.runtime.format.reader;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sparkrsd.runtime.format.Format;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Predicates and rescued data across the boundaries of batches and of the input buffer. */
class LargeDocumentPathsTest {
  private static final int ROW_COUNT = 20_000;

  private static String joinRows(String separator, IntFunction<String> row) {
    return IntStream.range(0, ROW_COUNT).mapToObj(row).collect(Collectors.joining(separator));
  }

  private static List<String> readLines(
      Format format, String text, String rowPath, String... paths) {
    return ReadResult.of(
            RowReader.of(ReadResult.createSpec(format, rowPath, paths)),
            ReadResult.createStreamedBody(text.getBytes(StandardCharsets.UTF_8)))
        .getLines();
  }

  @Test
  void operandOfJsonParentFollowsItsRows() {
    String group =
        "{\"items\":[" + joinRows(",", id -> "{\"id\":" + id + "}") + "],\"kind\":\"%s\"}";
    String text = "[" + group.formatted("a") + "," + group.formatted("b") + "]";

    assertThat(
            readLines(
                Format.JSON,
                text,
                "$[?(@.kind=='b')].items[?(@.id<1 || @.id>19998)]",
                "id",
                "../kind"))
        .containsExactly("0|b", "19999|b");
  }

  @Test
  void operandOfXmlParentFollowsItsRows() {
    String group = "<g>" + joinRows("", id -> "<i id='" + id + "'/>") + "<kind>%s</kind></g>";
    String text = "<r>" + group.formatted("a") + group.formatted("b") + "</r>";

    assertThat(readLines(Format.XML, text, "/r/g[kind='a']/i[@id=0 or @id=19999]", "id", "../kind"))
        .containsExactly("0|a", "19999|a");
  }

  @Test
  void predicateOfChildLevelSpansBatches() {
    String text =
        "[{\"no\":1,\"l\":["
            + joinRows(",", id -> "{\"id\":" + id + "}")
            + "]},{\"no\":2,\"l\":[{\"id\":0}]}]";

    assertThat(readLines(Format.JSON, text, "$;$.l[?(@.id==9000)]", "/no", "/l/id"))
        .containsExactly("1|9000", "2|-");
  }

  @Test
  void rescuedDataOfParentFollowsItsRows() {
    IntFunction<String> line = id -> "{\"id\":" + id + (id % 1000 == 0 ? ",\"x\":1}" : "}");
    String text = "[{\"l\":[" + joinRows(",", line) + "],\"late\":true}]";

    assertThat(String.join("\n", readLines(Format.JSON, text, "$;$.l", "/l/id", "rescued()")))
        .isEqualTo(
            joinRows("\n", id -> id + "|{\"late\":true" + (id % 1000 == 0 ? ",\"l.x\":1}" : "}")));
  }
}
