package io.github.sparkrsd.runtime.format.reader;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sparkrsd.runtime.format.Format;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The limits in docs/limits.md, and the library defaults that are lifted. */
class ParserLimitsTest {
  @Test
  void jsonStringsAndNumbersHaveNoLimit() {
    String string = "x".repeat(20_000_001);
    String number = "1".repeat(100_000) + "e1";
    assertThat(readValues(Format.JSON, "$.", "[{\"a\":\"" + string + "\"},{\"a\":" + number + "}]"))
        .map(String::length)
        .containsExactly(string.length(), number.length());
  }

  @Test
  void jsonKeyLengthIsLimited() {
    assertThat(readValues(Format.JSON, "$.", "{\"" + "k".repeat(50_000) + "\":0,\"a\":1}"))
        .containsExactly("1");
    assertThatThrownBy(() -> readValues(Format.JSON, "$.", "{\"" + "k".repeat(50_001) + "\":0}"))
        .hasMessageContainingAll("limit of 50000 bytes", "line 1");
  }

  @Test
  void xmlNamesAndValuesHaveNoLimit() {
    String value = "x".repeat(1 << 20);
    String xml =
        "<t><r a='%s'><%s/></r><r><a>%1$s</a></r></t>".formatted(value, "n".repeat(60_000));
    assertThat(readValues(Format.XML, "/t/r", xml))
        .map(String::length)
        .containsExactly(value.length(), value.length());
  }

  @Test
  void csvValueLengthIsLimited() {
    assertThat(readValues(Format.CSV, "", "a\n" + "x".repeat(16_000_000)))
        .map(String::length)
        .containsExactly(16_000_000);
    assertThatThrownBy(() -> readValues(Format.CSV, "", "a\n" + "x".repeat(17 << 20)))
        .hasMessageContainingAll("line 2", "limit of 16 MB");
  }

  @Test
  void csvColumnCountHasNoLimit() {
    String csv = "b,".repeat(17_000) + "a\n" + ",".repeat(17_000) + "1";
    assertThat(readValues(Format.CSV, "", csv)).containsExactly("1");
  }

  private static List<String> readValues(Format format, String rowPath, String text) {
    RowReader reader = RowReader.of(ReadResult.createSpec(format, rowPath, "a"));
    return ReadResult.of(reader, ReadResult.createStreamedBody(text.getBytes(UTF_8))).getLines();
  }
}
