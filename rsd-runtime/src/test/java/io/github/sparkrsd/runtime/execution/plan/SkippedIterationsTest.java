package io.github.sparkrsd.runtime.execution.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.data.vector.DdlParser;
import io.github.sparkrsd.runtime.language.script.ScriptSource;
import io.github.sparkrsd.runtime.language.script.UserSchema;
import io.github.sparkrsd.runtime.language.script.parse.ScriptParser;
import io.github.sparkrsd.runtime.pushdown.Condition;
import io.github.sparkrsd.runtime.pushdown.Condition.Operator;
import io.github.sparkrsd.runtime.pushdown.ScanSpec;
import io.github.sparkrsd.testing.MockApi;
import io.github.sparkrsd.testing.Response;
import io.github.sparkrsd.testing.Rsd;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SkippedIterationsTest {
  @AutoClose final MockApi api = new MockApi();

  /** The cases omit the {@code api:} prefix. */
  @ParameterizedTest(name = "{0}")
  @CsvFileSource(resources = "/skips.txt", delimiterString = " :: ", quoteCharacter = '`')
  void skipsOnlyByFixedColumns(String name, boolean expected, String body) {
    String text = "<call op='jsonproviderGet' in='parents' out='p'>" + body + "</call>";
    Rsd script = Rsd.ofColumns("id").withGetBlock(text.replaceAll("<(/?)", "<$1api:"));
    SplitPlan plan =
        SplitPlan.of(
            ScriptParser.parseScript(ScriptSource.of("t.rsd", script.toText())),
            Settings.NONE,
            ScanSpec.NO_LIMIT,
            OptionalInt.of(1));

    assertThat(plan.describeSkips(List.of(new Condition("id", Operator.IN, List.of("1")))))
        .matches(expected ? "iterations of the loop at t.rsd:\\d+ by \\[id]" : "");
  }

  /** Each parent has one child, whose id is the parent's position. */
  private ScanFixture createRead(String type, String... keys) {
    api.onPath(
        "/parents",
        Response.ofJson(
            IntStream.range(0, keys.length)
                .mapToObj(i -> Map.of("id", i, "key", keys[i]))
                .toList()));
    api.onPath(
        "/children/*",
        request -> Response.ofJson(List.of(Map.of("id", request.getPathSegments().get(1)))));
    return new ScanFixture(
        Rsd.ofColumns("id:integer", "owner:" + type)
            .withAttribute("p.ElementMapName#", "key")
            .withAttribute("p.ElementMapPath#", "key")
            .withAttribute("p.URI", api.getUrl("/parents"))
            .withGetBlock(
                """
                <api:call op="jsonproviderGet" in="p" out="parent">
                  <api:set attr="c.URI" value="%s/[parent.id]"/>
                  <api:call op="jsonproviderGet" in="c" out="child">
                    <api:set attr="child.owner" value="[parent.key]"/>
                    <api:push item="child"/>
                  </api:call>
                </api:call>
                """
                    .formatted(api.getUrl("/children"))));
  }

  private static Condition createCondition(Operator operator, Object... values) {
    return new Condition("owner", operator, List.of(values));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4})
  void requestsOnlyTheChildrenOfMatchingParents(int partitionLimit) {
    String[] keys = IntStream.range(0, 400).mapToObj(String::valueOf).toArray(String[]::new);
    ScanFixture read = createRead("integer", keys).withOption("numPartitions", partitionLimit);

    assertThat(read.withConditions(createCondition(Operator.IN, 7L)).readRows())
        .containsExactly("7|7");
    assertThat(api.getRequests()).hasSize(2);
    assertThat(
            read.withConditions(
                    createCondition(Operator.GREATER, 9L),
                    createCondition(Operator.LESS_OR_EQUAL, 11L))
                .readRows())
        .containsExactly("10|10", "11|11");
  }

  @Test
  void comparesStringsByCodePoint() {
    String supplementary = Character.toString(0x1F600);
    assertThat(
            createRead("string", "a", supplementary)
                .withConditions(createCondition(Operator.GREATER, Character.toString(0xFF21)))
                .readRows())
        .containsExactly("1|" + supplementary);
  }

  @Test
  void treatsNegativeZeroAsZero() {
    assertThat(
            createRead("double", "-0.0", "1")
                .withColumns("id")
                .withConditions(createCondition(Operator.IN, 0.0))
                .readRows())
        .containsExactly("0");
  }

  @ParameterizedTest
  @CsvSource({"double, true", "float, false"})
  void skipsNothingByAFloatColumn(String type, boolean expected) {
    Rsd script =
        Rsd.ofColumns("owner:double")
            .withGetBlock(
                """
                <api:call op="jsonproviderGet" in="p" out="parent">
                  <api:call op="jsonproviderGet" in="c"><api:push item="parent"/></api:call>
                </api:call>
                """);
    ScriptSource source =
        ScriptSource.of("t.rsd", script.toText())
            .withUserSchema(
                new UserSchema(DdlParser.parseSchema("owner " + type), List.of(), false));
    SplitPlan plan =
        SplitPlan.of(
            ScriptParser.parseScript(source), Settings.NONE, ScanSpec.NO_LIMIT, OptionalInt.of(1));

    assertThat(plan.describeSkips(List.of(createCondition(Operator.IN, 0.1))).contains("owner"))
        .isEqualTo(expected);
  }

  @Test
  void runsAnIterationWhoseValueDoesNotConvert() {
    ScanFixture read = createRead("integer", "seven", "8").withOption("mode", "PERMISSIVE");
    assertThat(read.withConditions(createCondition(Operator.IN, 7L)).readRows())
        .containsExactly("0|null");
  }

  @Test
  void skipsNothingIfAnOptionSetsTheMethod() {
    ScanFixture read = createRead("integer", "7", "8").withOption("method", "POST");
    assertThat(read.withConditions(createCondition(Operator.IN, 7L)).readRows()).hasSize(2);
  }
}
