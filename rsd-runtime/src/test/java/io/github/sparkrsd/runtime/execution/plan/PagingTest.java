package io.github.sparkrsd.runtime.execution.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sparkrsd.runtime.execution.plan.PagedApi.Style;
import io.github.sparkrsd.runtime.pushdown.Binding;
import io.github.sparkrsd.testing.MockApi;
import io.github.sparkrsd.testing.Request;
import io.github.sparkrsd.testing.Response;
import io.github.sparkrsd.testing.Rows;
import io.github.sparkrsd.testing.Rsd;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The end of the data, and the cases that must fail rather than lose or duplicate rows. */
class PagingTest {
  @AutoClose final MockApi api = new MockApi();

  private Rsd createScript(String... inputs) {
    Rsd script =
        Rsd.ofColumns("id:integer")
            .withAttribute("URI", api.getUrl("/t"))
            .withAttribute("JSONPath", "$.data")
            .withAttribute("EnablePaging", true);
    for (int i = 0; i < inputs.length; i += 2) {
      script.withAttribute(inputs[i], inputs[i + 1]);
    }
    return script;
  }

  private ScanFixture readByNumber() {
    return new ScanFixture(createScript("pagenumberparam", "page", "pagesize", "10"));
  }

  private static Response createPage(int total, int number) {
    return Response.ofJson(Map.of("data", Rows.getPage(Rows.createNumbered(total), number, 10)));
  }

  private static int getPageNumber(Request request) {
    return request.getIntParam("page", 1);
  }

  private static List<String> formatIds(int from, int to) {
    return IntStream.rangeClosed(from, to).mapToObj(String::valueOf).toList();
  }

  @ParameterizedTest
  @EnumSource(Style.class)
  void everyStyleStaysWithinTheRequestBound(Style style) {
    api.onPath("/*/*", PagedApi::createResponse);
    for (int length : List.of(0, 1, 5, 6, 39, 40, 41, 80, 161, 640)) {
      api.clearRequests();
      Rsd script =
          Rsd.ofColumns("id:integer")
              .withAttribute("URI", api.getUrl("/" + style + "/" + (1000 + length)))
              .withAttribute("JSONPath", "$.data")
              .withAttribute("EnablePaging", true)
              .withGetBlock(style.toSetStatements("_input") + "<api:push op=\"jsonproviderGet\"/>");
      assertThat(new ScanFixture(script).readRows())
          .isEqualTo(PagedApi.getIds(1000 + length).stream().map(String::valueOf).toList());
      int pages = length / PagedApi.PAGE_SIZE + 1;
      assertThat(api.getRequests().size())
          .isLessThanOrEqualTo(
              length <= 5 ? 3 : style == Style.TOTAL ? pages + 1 : pages * 11 / 10 + 32);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {200, 400, 404, 416})
  void endIsSignalledByStatusOrRepeat(int status) {
    api.onPath(
        "/t",
        request ->
            getPageNumber(request) <= 35 || status == 200
                ? createPage(343, Math.min(getPageNumber(request), 35))
                : Response.ofText("no such page").withStatus(status));
    assertThat(readByNumber().readRows()).isEqualTo(formatIds(1, 343));
  }

  @Test
  void firstPageRepeatedAfterShortPageIsTheEnd() {
    api.onPath(
        "/t",
        request -> createPage(343, getPageNumber(request) <= 35 ? getPageNumber(request) : 1));
    assertThat(readByNumber().readRows()).isEqualTo(formatIds(1, 343));
  }

  @Test
  void status400AfterFullPageFails() {
    api.onPath(
        "/t",
        request ->
            getPageNumber(request) <= 20
                ? createPage(999, getPageNumber(request))
                : Response.ofText("too deep").withStatus(400));
    assertThatThrownBy(readByNumber()::readRows)
        .hasMessageContainingAll("t.rsd:", "page=21", "too deep");
  }

  @Test
  void anIgnoredParameterFails() {
    api.onPath("/t", createPage(50, 1));
    assertThatThrownBy(readByNumber()::readRows).hasMessageContaining("ignore 'page'");
  }

  @Test
  void totalAccountsForTheStartPage() {
    api.onPath(
        "/t", request -> createPage(200, getPageNumber(request)).withHeader("X-Total-Count", 200));
    assertThat(new ScanFixture(createScript("pagenumberparam", "page;4")).readRows())
        .isEqualTo(formatIds(31, 200));
    assertThat(
            new ScanFixture(
                    createScript("pagenumberparam", "page", "URI", api.getUrl("/t?page=19")))
                .readRows())
        .isEqualTo(formatIds(181, 200));
  }

  @Test
  void totalBelowTheRowCountLosesNoRows() {
    api.onPath(
        "/t", request -> createPage(255, getPageNumber(request)).withHeader("X-Total-Count", 100));
    assertThat(readByNumber().readRows()).isEqualTo(formatIds(1, 255));
  }

  @Test
  void endingBeforeTheLastLinkFails() {
    api.onPath(
        "/t",
        request ->
            createPage(30, getPageNumber(request)).withHeader("Link", "</t?page=9>; rel=\"last\""));
    assertThatThrownBy(readByNumber()::readRows).hasMessageContaining("page=9");
  }

  @Test
  void overlapAfterShortFirstPageIsRepaired() {
    api.onPath(
        "/t",
        request ->
            Response.ofJson(
                Map.of(
                    "data",
                    Rows.getSlice(
                        Rows.createNumbered(40),
                        request.getIntParam("offset", 0),
                        request.getIntParam("offset", 0) == 0 ? 9 : 10))));
    assertThat(new ScanFixture(createScript("pageoffsetparam", "offset")).readRows())
        .isEqualTo(formatIds(1, 40));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4})
  void aPageWithoutTheRowPathFailsIfALaterOneHasRows(int tasks) {
    api.onPath(
        "/t",
        request ->
            getPageNumber(request) == 3
                ? Response.ofJson("{}")
                : createPage(400, getPageNumber(request)));
    assertThatThrownBy(readByNumber().withTaskCount(tasks)::readRows)
        .hasMessageContaining("a later page has rows");
  }

  @Test
  void errorInsteadOfRootArrayFails() {
    api.onPath(
        "/t",
        request ->
            Response.ofJson(
                getPageNumber(request) == 1 ? "[{\"id\":1}]" : "{\"error\":\"quota used\"}"));
    assertThatThrownBy(
            new ScanFixture(createScript("pagenumberparam", "page", "JSONPath", "$."))::readRows)
        .hasMessageContaining("quota used");
    api.onPath("/t", Response.ofJson("{\"id\":7,\"error\":\"just a field\"}"));
    assertThat(new ScanFixture(createScript("JSONPath", "$.")).readRows()).containsExactly("7");
  }

  @Test
  void openCounterEndsWithIntermediateAttributeLoginOrRootRow() {
    api.onPath("/login", Response.ofJson("{\"id\":1}"));
    String rounds =
        """
        <api:set attr="l.URI" value="%s"/><api:call op="jsonproviderGet" in="l"/>
        <api:set attr="n" value="[p | add(1)]"/><api:push op="jsonproviderGet"/><api:set attr="rows@next" value="[n]"/>
        """
            .formatted(api.getUrl("/login"));
    Rsd script =
        createScript("p", "[rows@next | def(1)]", "URI", api.getUrl("/t?page=[p]"))
            .withGetBlock(rounds);
    api.onPath("/t", request -> createPage(25, Math.min(getPageNumber(request), 3)));
    assertThat(new ScanFixture(script).readRows()).isEqualTo(formatIds(1, 25));
    api.onPath(
        "/t",
        request ->
            getPageNumber(request) < 50
                ? createPage(25, getPageNumber(request))
                : Response.ofStatus(403));
    assertThat(new ScanFixture(script).readRows()).isEqualTo(formatIds(1, 25));
    assertThat(
            new ScanFixture(
                    script
                        .withAttribute("JSONPath", "$.;$.data")
                        .withAttribute("DataModel", "FlattenedDocuments"))
                .readRows())
        .isEqualTo(formatIds(1, 25));
    api.onPath(
        "/t", request -> createPage(25, getPageNumber(request)).withHeader("X-Total-Count", 60));
    assertThatThrownBy(new ScanFixture(script)::readRows).hasMessageContaining("60 rows");
  }

  @Test
  void aNoticeAfterArraysIsNoRow() {
    api.onPath(
        "/t",
        request ->
            Response.ofJson(
                getPageNumber(request) <= 3
                    ? Rows.getPage(Rows.createNumbered(25), getPageNumber(request), 10)
                    : Map.of("message", "no more")));
    ScanFixture read = new ScanFixture(createScript("pagenumberparam", "page", "JSONPath", "$."));
    assertThatThrownBy(read::readRows).hasMessageContainingAll("no more", "emptyResponsePattern");
    assertThat(read.withOption("emptyResponsePattern", "no more").readRows())
        .isEqualTo(formatIds(1, 25));
  }

  @Test
  void aCountedPageWithoutTheRowPathFails() {
    api.onPath(
        "/t",
        request ->
            Response.ofJson(
                getPageNumber(request) == 2 ? "{}" : "{\"data\":[{\"id\":1}],\"pages\":3}"));
    Rsd script =
        createScript("ElementMapName#", "pages", "ElementMapPath#", "/pages")
            .withGetBlock(
                """
        <api:call op="jsonproviderGet"><api:set attr="s.last" value="[pages]"/></api:call>
        <api:enum range="1..[s.last]"><api:set attr="URI" value="%s?page=[_value]"/><api:push op="jsonproviderGet"/></api:enum>
        """
                    .formatted(api.getUrl("/t")));
    assertThatThrownBy(new ScanFixture(script)::readRows)
        .hasMessageContainingAll("page=2", "Rows would be missing");
  }

  @Test
  void startPageIsTakenFromTheRequestBody() {
    api.onPath(
        "/t",
        request -> createPage(30, Integer.parseInt(request.body().replaceAll("\\D", "")) + 1));
    assertThat(
            new ScanFixture(
                    createScript(
                        "Method", "POST", "Data", "{&quot;p&quot;:0}", "pagenumberparam", "/p"))
                .readRows())
        .isEqualTo(formatIds(1, 30));
    assertThat(
            new ScanFixture(
                    createScript(
                        "Method",
                        "POST",
                        "ParamName#",
                        "p",
                        "ParamValue#",
                        "0",
                        "pagenumberparam",
                        "p"))
                .readRows())
        .isEqualTo(formatIds(1, 30));
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 99})
  void aScrollThatKeepsItsTokenIsReadToItsEnd(int lastPage) {
    api.onPath(
        "/t",
        request ->
            Response.ofJson(
                Map.of(
                    "scroll",
                    "same",
                    "data",
                    Rows.getPage(
                        Rows.createNumbered(30),
                        Math.min(api.getRequests().size(), lastPage),
                        10))));
    assertThat(
            new ScanFixture(createScript("pagetokenpath", "/scroll", "pagetokenparam", "s"))
                .readRows())
        .isEqualTo(formatIds(1, 30));
  }

  @Test
  void aTotalOfZeroBesideRowsIsIgnored() {
    api.onPath(
        "/t", request -> createPage(45, getPageNumber(request)).withHeader("X-Total-Count", 0));
    assertThat(
            new ScanFixture(createScript("pagenumberparam", "page", "pagesize", "50")).readRows())
        .isEqualTo(formatIds(1, 45));
  }

  @Test
  void crossOriginLinkDropsEchoedCustomParameters() {
    try (MockApi other = new MockApi().onPath("/t", createPage(1, 1))) {
      api.onPath(
          "/t",
          Response.ofJson(Map.of("data", List.of(), "next", other.getUrl("/t?key=private&c=2"))));
      assertThat(
              new ScanFixture(createScript("pageurlpath", "/next"))
                  .withOption("CustomUrlParams", "key=private")
                  .readRows())
          .containsExactly("1");
      assertThat(other.getRequests().get(0).getParams()).isEqualTo(Map.of("c", "2"));
    }
  }

  @Test
  void aFilterReachesACallWhoseRowIsPushedAfterIt() {
    api.onPath("/t", createPage(1, 1));
    ScanFixture read =
        new ScanFixture(
            createScript()
                .withGetBlock(
                    "<api:call op=\"jsonproviderGet\" out=\"r\"/><api:push item=\"r\"/>"));
    assertThat(
            read.withBindings(new Binding(Map.of(), Map.of("kind", "dog"), Map.of(), List.of()))
                .readRows())
        .containsExactly("1");
    assertThat(api.getRequests().get(0).getParams()).isEqualTo(Map.of("kind", "dog"));
  }

  @Test
  void aLinkThatExpiresFails() {
    api.onPath(
        "/t",
        request ->
            request.getParam("c") == null
                ? Response.ofJson("{\"data\":[{\"id\":1}],\"next\":\"/t?c=a\"}")
                : Response.ofStatus(404));
    assertThatThrownBy(new ScanFixture(createScript("pageurlpath", "/next"))::readRows)
        .hasMessageContaining("404");
  }

  @Test
  void hasMoreWithoutTokenFails() {
    api.onPath("/t", Response.ofJson("{\"data\":[{\"id\":1}],\"more\":true}"));
    assertThatThrownBy(
            new ScanFixture(
                    createScript(
                        "pagetokenpath", "/cursor", "pagetokenparam", "c", "hasmorepath", "/more"))
                ::readRows)
        .hasMessageContaining("/cursor");
  }

  @Test
  void openCounterEndsAtStatus404() {
    api.onPath(
        "/t",
        request ->
            getPageNumber(request) <= 12
                ? createPage(120, getPageNumber(request))
                : Response.ofStatus(404));
    Rsd script =
        createScript("p", "[rows@next | def(1)]", "URI", api.getUrl("/t?page=[p]"))
            .withGetBlock(
                "<api:call op=\"jsonproviderGet\"><api:set attr=\"rows@next\" value=\"[p | add(1)]\"/><api:push/></api:call>");
    assertThat(new ScanFixture(script).readRows()).isEqualTo(formatIds(1, 120));
  }

  @Test
  void aStartingTokenThatTheScriptSetsDoesNotRepeatThePage() {
    api.onPath("/t", request -> createPage(3, getPageNumber(request)));
    Rsd script =
        createScript()
            .withGetBlock(
                """
        <api:null attr="_input.rows@next"><api:set attr="_input.rows@next" value="1"/></api:null>
        <api:set attr="URI" value="[URI]?page=[_input.rows@next]"/>
        <api:push op="jsonproviderGet"/>
        """);
    assertThat(new ScanFixture(script).readRows()).isEqualTo(formatIds(1, 3));
  }

  @Test
  void aRetriedTaskGivesTheSameRows() {
    api.onPath("/t", request -> createPage(700, getPageNumber(request)));
    ScanFixture read = readByNumber();
    List<Partition> partitions = read.planPartitions();
    assertThat(partitions)
        .hasSize(4)
        .allSatisfy(
            partition ->
                assertThat(read.readRows(partition))
                    .isNotEmpty()
                    .isEqualTo(read.readRows(partition)));
  }
}
