package io.github.sparkrsd.runtime.language.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sparkrsd.runtime.data.vector.Column;
import io.github.sparkrsd.runtime.data.vector.DdlParser;
import io.github.sparkrsd.runtime.language.script.parse.ScriptParser;
import io.github.sparkrsd.testing.Rsd;
import java.util.List;
import org.junit.jupiter.api.Test;

class UserSchemaTest {
  private static final String SCRIPT =
      Rsd.ofColumns("id:integer", "a.b")
          .withInfo("<attr name=\"lines\" xs:type=\"array<struct<n:int,p:struct<x:int>>>\"/>")
          .withInput("city", "string")
          .toText();

  @Test
  void choosesOrdersAndRetypes() {
    assertThat(describeColumns("CITY int, ID string", "", false))
        .containsExactly("city int", "ID string");
  }

  @Test
  void hintsRetypeColumnsAndNestedFields() {
    assertThat(describeColumns("", "a.b date, LINES.p.x double, ID float", false))
        .containsExactly(
            "id float", "a.b date", "lines array<struct<n:int,p:struct<x:double>>>", "city string");
  }

  @Test
  void unknownNamesFailForAScript() {
    assertThatThrownBy(() -> describeColumns("idd int", "", false))
        .hasMessageContainingAll("'idd'", "'id'");
    assertThatThrownBy(() -> describeColumns("", "lines.m int", false))
        .hasMessageContainingAll("schemaHints", "'lines.m'");
    assertThatThrownBy(() -> describeColumns("id int, ID int", "", false))
        .hasMessageContaining("twice");
  }

  @Test
  void unknownNamesExtendASample() {
    assertThat(describeColumns("late int, id int", "", true)).containsExactly("late int", "id int");
    assertThat(describeColumns("", "lines.m int, late date", true))
        .contains("lines array<struct<n:int,p:struct<x:int>,m:int>>", "late date");
  }

  private static List<String> describeColumns(String columns, String hints, boolean isSampled) {
    UserSchema schema = new UserSchema(parseSchema(columns), parseSchema(hints), isSampled);
    Script script = ScriptParser.parseScript(ScriptSource.of("t", SCRIPT).withUserSchema(schema));
    return schema.selectColumns(script.getInfo()).stream()
        .map(column -> column.name() + " " + column.toDdl())
        .toList();
  }

  private static List<Column> parseSchema(String text) {
    return text.isEmpty() ? List.of() : DdlParser.parseSchema(text);
  }
}
