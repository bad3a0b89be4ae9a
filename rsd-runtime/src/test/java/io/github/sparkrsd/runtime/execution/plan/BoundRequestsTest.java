package io.github.sparkrsd.runtime.execution.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sparkrsd.runtime.common.config.Settings;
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

/** Pushdown from condition to request: a row never has a bound value that was not sent. */
class BoundRequestsTest {
  private static final Response SINGLE_ROW = Response.ofJson("[{\"id\":1}]");
  private static final String GUID = "{AF2504E0-4F89-11D3-9A0C-0305E82C3301}";

  @AutoClose
  final MockApi api =
      new MockApi()
          .onPath("/t", SINGLE_ROW)
          .onPath("/t/*", SINGLE_ROW)
          .onPath("/t/*/*", SINGLE_ROW);

  private Rsd createTable(String info, String path) {
    return Rsd.ofColumns("id").withInfo(info).withAttribute("URI", api.getUrl(path));
  }

  private static Binder createBinder(Rsd table, Settings settings) {
    return new Binder(
        ScriptParser.parseScript(ScriptSource.of("t.rsd", table.toText())),
        settings,
        ZoneOffset.UTC);
  }

  private static ScanFixture createRead(Rsd table, Settings settings, List<Condition> conditions) {
    Bindings runs = createBinder(table, settings).bindConstraints(ScanConstraints.of(conditions));
    ScanFixture read = new ScanFixture(table);
    settings.asMap().forEach(read::withOption);
    return read.withBindings(
        IntStream.range(0, runs.getCount()).mapToObj(runs::getBinding).toArray(Binding[]::new));
  }

  private static List<String> readWhereIn(Rsd table, String column, Object... values) {
    return createRead(
            table,
            Settings.NONE,
            List.of(new Condition(column, Condition.Operator.IN, List.of(values))))
        .readRows();
  }

  private String getLastRequestUri() {
    return api.getRequests().get(api.getRequests().size() - 1).uri().toString();
  }

  @Test
  void inputReplacesUrlParameter() {
    assertThat(
            readWhereIn(
                createTable("<input name='pet' other:filter='is'/>", "/t?is=ant&n=2"),
                "pet",
                "bee"))
        .containsExactly("1|bee");
    assertThat(getLastRequestUri()).endsWith("/t?n=2&is=bee");
  }

  @Test
  void responseColumnOrInputReadByScriptPreservesUrlParameter() {
    readWhereIn(createTable("<attr name='pet' other:filter='is'/>", "/t?is=ant"), "pet", "bee");
    assertThat(getLastRequestUri()).endsWith("/t?is=ant");
    readWhereIn(
        createTable("<input name='pet' other:filter='is'/>", "/t?is=[_input.pet | toupper]"),
        "pet",
        "bee");
    assertThat(getLastRequestUri()).endsWith("/t?is=BEE");
  }

  @Test
  void anInputThatAnotherMappingNamesIsAParameter() {
    readWhereIn(
        createTable("<attr name='age' other:filter='min:>='/><input name='min'/>", "/t"),
        "min",
        "4");
    assertThat(getLastRequestUri()).endsWith("/t?min=4");
  }

  @Test
  void secretsAndComputedDefaultsFollowTheirMappings() {
    Rsd table =
        createTable(
            "<input name='token' other:filter='t'/><input name='year' other:filter='y' default=\"[x | now('yyyy')]\"/>",
            "/t");
    assertThat(
            createRead(table, Settings.NONE.withOption("input.token", "open-sesame"), List.of())
                .readRows())
        .containsExactly("1|1970");
    assertThat(api.getRequests().get(0).getParams())
        .isEqualTo(Map.of("t", "open-sesame", "y", "1970"));
  }

  @Test
  void aConditionOnAnUnusedInputFails() {
    assertThatThrownBy(
            () -> readWhereIn(createTable("<input name='note'/>", "/t"), "note", "a", "b"))
        .hasMessageContainingAll("input 'note'", "never uses");
    Rsd readInCall =
        createTable("<input name='note'/>", "/t")
            .withGetBlock(
                "<api:call op='jsonproviderGet'><api:set attr='id' value='[note]'/><api:push/></api:call>");
    assertThat(readWhereIn(readInCall, "note", "a")).containsExactly("a|a");
  }

  @Test
  void columnFillsPlaceholderOnlyInUrl() {
    assertThat(readWhereIn(createTable("<attr name='pet'/>", "/t/{pet}"), "pet", "bee"))
        .containsExactly("1|bee");
    assertThat(getLastRequestUri()).endsWith("/t/bee");
    assertThat(
            createBinder(createTable("<attr name='pet'/>", "/t?fields=owner{pet}"), Settings.NONE)
                .isMapped("pet"))
        .isFalse();
  }

  @Test
  void otherBracesAreText() {
    new ScanFixture(createTable("<input name='a'/>", "/t/" + GUID + "?a=[_input.a]&b={word}"))
        .withOption("input.a", "{7-B}")
        .readRows();
    assertThat(api.getRequests().get(0).getPathSegments()).containsExactly("t", GUID);
    assertThat(api.getRequests().get(0).getParams()).isEqualTo(Map.of("a", "{7-B}", "b", "{word}"));
  }

  @Test
  void placeholderInResponseDoesNotExpandToSecret() {
    api.onPath("/links", Response.ofJson("[{\"id\":\"{token}\"}]"));
    Rsd table =
        createTable("<input name='token' default='open-sesame'/>", "/links")
            .withGetBlock(
                "<api:call op='jsonproviderGet'><api:set attr='c.uri' value='"
                    + api.getUrl("/t/[id]")
                    + "'/><api:push op='jsonproviderGet' in='c'/></api:call>");
    assertThat(new ScanFixture(table).readRows()).containsExactly("1");
    assertThat(api.getRequests().get(1).getPathSegments()).containsExactly("t", "{token}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"/t/{k}", "/t/[_input.k]/x", "/t/[_input.k | urlencode]?a=1"})
  void rejectsEmptyPathSegment(String path) {
    assertThatThrownBy(() -> readWhereIn(createTable("<input name='k'/>", path), "k", ""))
        .hasMessageContaining("empty value");
    assertThat(readWhereIn(createTable("<input name='k'/>", "/t?k=[_input.k]"), "k", ""))
        .containsExactly("1|");
  }

  @Test
  void slashesInDatePatternSeparatePathSegments() {
    readWhereIn(
        createTable("<input name='d'/>", "/t/[_input.d | todate('yyyy/MM')]"), "d", "2023-07-09");
    assertThat(getLastRequestUri()).endsWith("/t/2023/07");
  }

  @Test
  void aFilterInABodyThatIsNotSentFails() {
    assertThatThrownBy(
            () ->
                readWhereIn(
                    createTable("<input name='k'/>", "/t").withAttribute("data", "k=[_input.k]"),
                    "k",
                    "a"))
        .hasMessageContainingAll("'data'", "POST");
    assertThat(
            readWhereIn(
                createTable("<input name='k'/>", "/t/{k}").withAttribute("data", "k=[_input.k]"),
                "k",
                "a"))
        .containsExactly("1|a");
  }

  @ParameterizedTest
  @ValueSource(strings = {"method", "timeout", "charset"})
  void filterDoesNotSetRequestOptions(String name) {
    assertThat(
            readWhereIn(
                createTable("<input name='" + name + "'/>", "/t/{" + name + "}"), name, "delete"))
        .containsExactly("1|delete");
    assertThat(api.getRequests().get(0).method()).isEqualTo("GET");
  }

  @Test
  void aBoundValueFillsOnlyResponsesThatLackTheColumn() {
    List<String> pages = List.of("[{\"id\":1,\"pet\":\"bee\"},{\"id\":2}]", "[{\"id\":3}]", "[]");
    api.onPath(
        "/p",
        request -> Response.ofJson(pages.get(Math.min(request.getIntParam("page", 1), 3) - 1)));
    Rsd table =
        createTable("<attr name='pet' other:filter='is'/>", "/p")
            .withAttribute("EnablePaging", "true")
            .withAttribute("pagenumberparam", "page");
    Condition bee = new Condition("pet", Condition.Operator.IN, List.of("bee"));
    assertThat(createRead(table, Settings.NONE, List.of(bee)).withTaskCount(1).readRows())
        .containsExactly("1|bee", "2|null", "3|bee");
  }
}
