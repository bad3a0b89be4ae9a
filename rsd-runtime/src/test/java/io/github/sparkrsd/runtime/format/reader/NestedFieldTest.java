package io.github.sparkrsd.runtime.format.reader;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.common.io.Body;
import io.github.sparkrsd.runtime.data.vector.DdlParser;
import io.github.sparkrsd.runtime.format.Format;
import io.github.sparkrsd.runtime.format.RowSpec;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The JSON text that a nested column has before conversion, which is what a script sees. */
class NestedFieldTest {
  private static final int ROW_COUNT = 4;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          a | array<int> | <a>1</a><b/><a>2</a> | ["1","2"]
          a | array<int> | <a>1</a><a nil="true"/> | ["1",null]
          a | array<int> | <b/> | null
          a/@k | array<int> | <a k="1"/><a k="2"/> | ["1","2"]
          a[@k='2'] | array<struct<k:int>> | <a k="1"/><a k="2"/> | [{"k":"2"}]
          a | struct<t:array<int>,n:int> | <a><t>1</t><n>2</n><t>3</t></a> | {"t":["1","3"],"n":"2"}
          a | struct<t:array<int>> | <a> <t>1</t> </a> | {"t":["1"]}
          a | struct<n:int> | <a><n u="m">1</n><n>2</n><x><y/></x></a> | {"n":"1","n.@u":"m","n[1]":"2","x":{"y":""}}
          a | struct<_VALUE:int,_u:string> | <a u="m">1</a> | {"_VALUE":"1","_u":"m"}
          a | struct<_VALUE:int,u:string> | <a>1</a> | {"_VALUE":"1"}
          a | struct<n:int> | <a n="1"><n>2</n></a> | {"@n":"1","n":"2"}
          a | struct<n:int> | <a xmlns:p="urn:p"><p:n>2</p:n></a> | {"n":"2"}
          a | struct<n:int> | <a>text</a> | "text"
          a | struct<n:int> | <a/> | {}
          a | struct<d:string> | <a><d>x <b k="1">&lt;</b> y</d></a> | {"d":"x <b k=\\"1\\">&lt;</b> y"}
          a | map<string,int> | <a><x>1</x><y>2</y></a> | {"x":"1","y":"2"}
          a | array<array<int>> | <a><v>1</v><v>2</v></a><a/> | [["1","2"],[]]
          a | variant | <a k="1"><v>1</v><v>"</v></a> | {"k":"1","v":["1","\\""]}
          """)
  void writesXmlAsJsonOfTheType(String path, String type, String row, String expected) {
    String document = "<r>" + ("<o><id>1</id>" + row + "</o>").repeat(ROW_COUNT) + "</r>";
    assertThat(readTexts(Format.XML, "/r/o", path, type, document))
        .hasSize(ROW_COUNT)
        .containsOnly(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          variant | "1" | "1"
          variant | [1, "a"] | [1,"a"]
          array<int> | [1,2] | [1,2]
          array<double> | [ 1e3 ] | [1e3]
          struct<k:string> | { "k" : "a b", "l": [ {} ] } | {"k":"a b","l":[{}]}
          array<string> | ["\\u00e9\\/\\"\\u000a\\\\\\ud83d\\ude00"] | ["é/\\"\\n\\\\😀"]
          array<string> | ["\\u0001"] | ["\\u0001"]
          """)
  void compactsJsonTheSameInEveryRow(String type, String value, String expected) {
    String row = "{\"id\":1,\"a\":" + value + "}";
    String document = "{\"o\":[" + (row + ",").repeat(ROW_COUNT - 1) + row + "]}";
    assertThat(readTexts(Format.JSON, "$.o", "a", type, document))
        .hasSize(ROW_COUNT)
        .containsOnly(expected);
  }

  private static List<String> readTexts(
      Format format, String rowPath, String path, String type, String document) {
    RowSpec.Field field =
        new RowSpec.Field(path, RowSpec.Cardinality.FIRST, DdlParser.parseType("c", type));
    List<String> texts = new ArrayList<>();
    RowReader.of(new RowSpec(format, rowPath, List.of(field), List.of(), false, Settings.NONE))
        .readRows(
            Body.of(document.getBytes(UTF_8)),
            batch -> {
              for (int row = 0; row < batch.rowCount(); row++) {
                texts.add(String.valueOf(batch.columns().get(0).getText(row)));
              }
            });
    return texts;
  }
}
