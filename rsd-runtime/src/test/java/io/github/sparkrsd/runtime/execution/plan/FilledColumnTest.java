package io.github.sparkrsd.runtime.execution.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.language.script.Script;
import io.github.sparkrsd.runtime.language.script.ScriptSource;
import io.github.sparkrsd.runtime.language.script.parse.ScriptParser;
import io.github.sparkrsd.runtime.pushdown.Binder;
import io.github.sparkrsd.runtime.pushdown.Binding;
import io.github.sparkrsd.runtime.pushdown.Bindings;
import io.github.sparkrsd.runtime.pushdown.Condition;
import io.github.sparkrsd.runtime.pushdown.ScanConstraints;
import io.github.sparkrsd.testing.MockApi;
import io.github.sparkrsd.testing.Response;
import io.github.sparkrsd.testing.Rsd;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A bound value fills a mapped attr that a response lacks, unless the API ignores the parameter.
 */
class FilledColumnTest {
  private static final String KIND_ATTR = "<attr name='kind' other:filter='kind'/>";
  private static final Condition FIVE_KINDS = createIn("kind", "a", "b", "c", "d", "e");
  private static final Response NO_ROWS = Response.ofJson("[]");
  private static final int LARGE_ROW_COUNT = 40_000;

  @AutoClose final MockApi api = new MockApi();

  private static Condition createIn(String column, Object... values) {
    return new Condition(column, Condition.Operator.IN, List.of(values));
  }

  private static Response createRow(Object id) {
    return Response.ofJson(List.of(Map.of("id", id)));
  }

  private ScanFixture createRead(String info, Condition... conditions) {
    Rsd table =
        Rsd.ofColumns("id")
            .withInfo(info)
            .withAttribute("URI", api.getUrl("/t"))
            .withAttribute("JSONPath", "$.");
    Script script = ScriptParser.parseScript(ScriptSource.of("t.rsd", table.toText()));
    Bindings runs =
        new Binder(script, Settings.NONE, ZoneOffset.UTC)
            .bindConstraints(ScanConstraints.of(List.of(conditions)));
    return new ScanFixture(table)
        .withBindings(
            IntStream.range(0, runs.getCount()).mapToObj(runs::getBinding).toArray(Binding[]::new));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 5})
  void failsIfEveryValueGetsTheSameRowsInAnyOrder(int taskCount) {
    api.onPath(
        "/t",
        request ->
            Response.ofJson(
                request.getParam("kind").equals("b")
                    ? "[{\"id\":1},{\"id\":2}]"
                    : "[{\"id\":2},{\"id\":1}]"));

    assertThatThrownBy(() -> createRead(KIND_ATTR, FIVE_KINDS).withTaskCount(taskCount).readRows())
        .hasMessageContainingAll("t.rsd:", "column 'kind'", "as an input");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 5})
  void acceptsEqualRowsIfOneValueDiffers(int taskCount) {
    api.onPath("/t", request -> createRow(request.getParam("kind").equals("e") ? 2 : 1));

    assertThat(createRead(KIND_ATTR, FIVE_KINDS).withTaskCount(taskCount).readRows())
        .containsExactly("1|a", "1|b", "1|c", "1|d", "2|e");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 5})
  void comparesUnselectedColumnsWithoutFurtherRequests(int taskCount) {
    api.onPath("/t", request -> createRow(request.getParam("kind")));

    assertThat(
            createRead(KIND_ATTR, FIVE_KINDS)
                .withColumns("kind")
                .withTaskCount(taskCount)
                .readRows())
        .containsExactly("a", "b", "c", "d", "e");
    assertThat(api.getRequests()).hasSize(5);
  }

  @Test
  void acceptsEmptyResponsesWithoutFurtherRequests() {
    api.onPath("/t", NO_ROWS);

    assertThat(createRead(KIND_ATTR, FIVE_KINDS).readRows()).isEmpty();
    assertThat(api.getRequests()).hasSize(5);
  }

  @Test
  void acceptsAnIgnoredParameterIfTheResponseHasTheColumn() {
    api.onPath("/t", Response.ofJson("[{\"id\":1,\"kind\":\"c\"},{\"id\":2}]"));

    assertThat(createRead(KIND_ATTR, FIVE_KINDS).readRows()).containsExactly("1|c");
    assertThat(api.getRequests()).hasSize(5);
  }

  @Test
  void acceptsEqualRowsForAnInput() {
    api.onPath("/t", createRow(1));

    assertThat(createRead("<input name='kind' other:filter='kind'/>", FIVE_KINDS).readRows())
        .hasSize(5);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4, 15})
  void failsIfOnlyAnotherParameterChangesTheRows(int taskCount) {
    api.onPath(
        "/t",
        request ->
            request.getParam("shop").equals("1") ? NO_ROWS : createRow(request.getParam("shop")));
    ScanFixture read =
        createRead(
            KIND_ATTR + "<input name='shop' other:filter='shop'/>",
            FIVE_KINDS,
            createIn("shop", "1", "2", "3"));

    assertThatThrownBy(read.withTaskCount(taskCount)::readRows)
        .hasMessageContaining("column 'kind'");
  }

  @Test
  void doesNotFillTheLaterBatchesOfAResponseThatHasTheColumn() {
    serveLargeResponse(0);

    assertThat(createRead(KIND_ATTR, createIn("kind", "a")).readRows())
        .hasSize(LARGE_ROW_COUNT)
        .filteredOn(row -> row.endsWith("|a"))
        .containsExactly("0|a");
  }

  @Test
  void failsIfAFilledColumnAppearsInALaterBatchOfTheResponse() {
    serveLargeResponse(LARGE_ROW_COUNT - 1);

    assertThatThrownBy(createRead(KIND_ATTR, createIn("kind", "a"))::readRows)
        .hasMessageContainingAll("'kind'", "a later row has it");
  }

  private void serveLargeResponse(int idWithKind) {
    api.onPath(
        "/t",
        Response.ofJson(
            IntStream.range(0, LARGE_ROW_COUNT)
                .mapToObj(id -> id == idWithKind ? Map.of("id", id, "kind", "a") : Map.of("id", id))
                .toList()));
  }
}
