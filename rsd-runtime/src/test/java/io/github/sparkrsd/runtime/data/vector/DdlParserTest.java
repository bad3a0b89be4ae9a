package io.github.sparkrsd.runtime.data.vector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DdlParserTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          ARRAY < Long > | array<bigint>
          struct<a int NOT NULL COMMENT 'it\\'s', B: float> | struct<a:int,B:float>
          struct<`a``b c`:map<string,variant>> | struct<`a``b c`:map<string,variant>>
          struct<> | struct<>
          array<decimal> | array<decimal(38,18)>
          array<numeric(5)> | array<decimal(5,0)>
          struct<a:byte,b:short,c:varchar(3)> | struct<a:tinyint,b:smallint,c:string>
          """)
  void printsTheCanonicalForm(String text, String expected) {
    Column column = DdlParser.parseType("c", text);
    assertThat(column.toDdl()).isEqualTo(expected);
    assertThat(DdlParser.parseType("c", expected).toDdl()).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          array<string | expected '>'
          array<strnig> | 'strnig' is not supported
          map<int,string> | key type of a map must be string
          struct<a:int,a:int> | 'a' is declared twice
          array<decimal(39,0)> | precision from 1 to 38
          array<int>> | character 11: unexpected '>'
          """)
  void rejectsInvalidTypes(String text, String expected) {
    assertThatThrownBy(() -> DdlParser.parseType("c", text)).hasMessageContaining(expected);
  }

  @Test
  void rejectsExcessiveNesting() {
    assertThatThrownBy(() -> DdlParser.parseType("c", "array<".repeat(100_000)))
        .hasMessageContaining("more than 100 levels");
  }

  @Test
  void parsesASchema() {
    assertThat(DdlParser.parseSchema("id long, `a.b` array<string>"))
        .containsExactly(
            Column.of("id", ColumnType.LONG),
            Column.ofArray("a.b", Column.of("", ColumnType.STRING)));
  }
}
