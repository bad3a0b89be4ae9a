package io.github.sparkrsd.runtime.operation.paging.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BodyEditingTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"a": 100.0, "p": 1 , "b": -0, "c": 1e3} | /p        | {"a": 100.0, "p": 7 , "b": -0, "c": 1e3}
          {"é": "\\u00e9\\/", "p": "x\\"y"}        | /json/p   | {"é": "\\u00e9\\/", "p": 7}
          {"a": 1.10, "a": {"p": 1}}               | /p        | {"a": 1.10, "a": {"p": 1},"p":7}
          {"json": {}}                             | /json/p   | {"json": {"p":7}}
          {"v": null}                              | /v/w/p    | {"v": {"w":{"p":7}}}
          {"v": [{"p": 1}, {"p": [2]}]}            | /v/1/p    | {"v": [{"p": 1}, {"p": 7}]}
          {}                                       | /v/0/p    | {"v":[{"p":7}]}
          [{"p":true}]                             | /0/p      | [{"p":7}]
                                                   | /p        | {"p":7}
          """)
  void changesOnlyTheJsonValue(String body, String path, String expected) {
    assertThat(JsonBodyEditor.withValue(body, path, "7", true)).isEqualTo(expected);
    assertThat(JsonBodyEditor.getValueAt(expected, path)).isEqualTo("7");
  }

  @Test
  void quotesATokenUnlessItReplacesANumber() {
    assertThat(JsonBodyEditor.withValue("{\"p\":0}", "/p", "12", false)).isEqualTo("{\"p\":12}");
    assertThat(JsonBodyEditor.withValue("{\"p\":\"\"}", "/p", "12", false))
        .isEqualTo("{\"p\":\"12\"}");
    assertThat(JsonBodyEditor.withValue("{}", "/p", "a\"\\", false))
        .isEqualTo("{\"p\":\"a\\\"\\\\\"}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{\"v\": 1}", "{\"v\": []}", "{\"v\": {\"p\": 1}", "v=1"})
  void rejectsJsonWithoutAnObjectOnThePath(String body) {
    assertThat(JsonBodyEditor.getValueAt(body, "/v/p")).isNull();
    assertThatThrownBy(() -> JsonBodyEditor.withValue(body, "/v/p", "7", true))
        .hasMessageContaining("'/v/p'");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          <n:p z='/>' a="1"/>                  | <n:p z='/>' a="1">a&amp;&lt;</n:p>
          <n:p ><![CDATA[</n:p>]]></n:p >      | <n:p >a&amp;&lt;</n:p >
          <p><p>1</p><i/></p>                  | <p>a&amp;&lt;</p>
          """)
  void changesOnlyTheXmlElementContent(String element, String expected) {
    String template =
        "<?xml version='1.0'?>\r\n<r xmlns:n='urn:n'><!-- <p> --><q><p></p></q>&#233;%s<e></e></r>\n";
    String body = XmlBodyEditor.withValue(template.formatted(element), "/r/p", "a&<");

    assertThat(body).isEqualTo(template.formatted(expected));
    assertThat(XmlBodyEditor.getValueAt(body, "/r/p")).isEqualTo("a&<");
  }
}
