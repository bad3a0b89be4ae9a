package io.github.sparkrsd.runtime.execution.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sparkrsd.runtime.language.script.ScriptSource;
import io.github.sparkrsd.runtime.language.script.parse.ScriptParser;
import io.github.sparkrsd.testing.Rsd;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

class SplitAnalysisTest {
  /** The cases omit the {@code api:} prefix, and use FETCH for a call that pushes its rows. */
  @ParameterizedTest(name = "{0}")
  @CsvFileSource(resources = "/splits.txt", delimiterString = " :: ", quoteCharacter = '`')
  void describesHowAScriptIsSplit(String name, String expected, String statements) {
    String text =
        statements
            .replace("FETCH", "<call op='jsonproviderGet'><push/></call>")
            .replaceAll("<(/?)", "<$1api:");
    assertThat(
            Planner.describeSplit(
                ScriptParser.parseScript(
                    ScriptSource.of("t.rsd", Rsd.ofColumns("id").withGetBlock(text).toText()))))
        .contains(expected);
  }
}
