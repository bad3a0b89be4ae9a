package io.github.sparkrsd.runtime.language;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import io.github.sparkrsd.runtime.common.error.RsdException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A script returns the same rows in any supported encoding, line ending and quote style. */
class ScriptEncodingTest {
  private static final String SCRIPT =
      """
      <api:script xmlns:api="http://apiscript.com/ns?v1">
        <api:info title="Pets">
          <attr name="id" xs:type="integer"/>
          <attr name="name" xs:type="string"/>
        </api:info>
        <api:setm item="words">
          ant = två
          bee = bi
        </api:setm>
        <api:set attr="mark">
          !
        </api:set>
        <api:script method="GET">
          <api:call op="jsonproviderGet" out="pet">
            <api:if exp="[pet.name] != 'cat' && [pet.id] < 9">
              <api:set attr="pet.name" value="[words.[pet.name] | replace('v', 'w')][mark]"/>
              <api:push/>
            </api:if>
          </api:call>
        </api:script>
      </api:script>
      """;
  private static final String BOM = "\ufeff";
  private static final Case EMPTY_CASE = new Case("saved", List.of());

  @AutoClose private static final CaseServer API = new CaseServer();

  static Stream<Arguments> listValidFiles() {
    return Stream.of(
        createUtf8Arguments("unmodified", SCRIPT),
        createUtf8Arguments("a byte order mark", BOM + SCRIPT),
        argumentSet("UTF-16LE", (BOM + SCRIPT).getBytes(UTF_16LE)),
        argumentSet("UTF-16BE", (BOM + SCRIPT).getBytes(UTF_16BE)),
        argumentSet(
            "Latin-1 in a title only",
            SCRIPT.replace("å", "&#229;").replace("Pets", "Bêtes").getBytes(ISO_8859_1)),
        createUtf8Arguments("CRLF", SCRIPT.replace("\n", "\r\n")),
        createUtf8Arguments("CR", SCRIPT.replace('\n', '\r')),
        createUtf8Arguments(
            "empty lines and trailing spaces", "\n" + SCRIPT.replace("\n", " \t\n\n")),
        createUtf8Arguments("no final line end", SCRIPT.strip()),
        createUtf8Arguments("a title line", "Pets [draft] <by us>\n\n" + SCRIPT),
        createUtf8Arguments(
            "an XML declaration", "<?xml version=\"1.0\" encoding=\"utf-16\"?>\n" + SCRIPT),
        createUtf8Arguments("a Markdown fence", "```xml\n" + SCRIPT + "```\n"),
        createUtf8Arguments("tabs", SCRIPT.replace(' ', '\t')),
        createUtf8Arguments("no-break spaces", SCRIPT.replace(' ', '\u00a0')),
        createUtf8Arguments(
            "curly quotes",
            SCRIPT.replaceAll("\"([^\"]*)\"", "“$1”").replaceAll("'([^']*)'", "‘$1’")));
  }

  static Stream<Arguments> listInvalidFiles() {
    return Stream.of(
        argumentSet("Latin-1", SCRIPT.getBytes(ISO_8859_1), "not valid UTF-8"),
        argumentSet("UTF-16 without a BOM", SCRIPT.getBytes(UTF_16LE), "byte order mark"),
        argumentSet("truncated", SCRIPT.substring(0, 300).getBytes(UTF_8), "is malformed"),
        argumentSet("empty", new byte[0], "declares no columns"));
  }

  @ParameterizedTest
  @MethodSource("listValidFiles")
  void returnsSameRows(byte[] fileContent) {
    CaseReader reader = new CaseReader(API.serveCase(EMPTY_CASE), fileContent);

    assertThat(reader.readRows(1, API.getPetsUri())).containsExactly("1|twå!", "2|bi!");
  }

  @ParameterizedTest
  @MethodSource("listInvalidFiles")
  void reportsCause(byte[] fileContent, String cause) {
    assertThatThrownBy(() -> new CaseReader(EMPTY_CASE, fileContent))
        .isInstanceOf(RsdException.class)
        .hasMessageStartingWith(CaseReader.FILE + ":")
        .hasMessageContaining(cause);
  }

  private static Arguments createUtf8Arguments(String name, String text) {
    return argumentSet(name, text.getBytes(UTF_8));
  }
}
