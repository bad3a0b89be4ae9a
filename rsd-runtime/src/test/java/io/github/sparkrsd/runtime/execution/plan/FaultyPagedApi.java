package io.github.sparkrsd.runtime.execution.plan;

import io.github.sparkrsd.testing.MockApi;
import io.github.sparkrsd.testing.Request;
import io.github.sparkrsd.testing.Response;
import io.github.sparkrsd.testing.Rsd;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** A paged API with one injected fault, and the script that reads it. */
final class FaultyPagedApi implements MockApi.Handler {
  static final int PAGE_SIZE = 5;

  enum Style {
    NUMBER("pagenumberparam", "page", "pagesize", "5"),
    NUMBER_WITHOUT_SIZE("pagenumberparam", "page"),
    OFFSET("pageoffsetparam", "offset", "pagesize", "5"),
    LINK("pageurlpath", "/next"),
    LINK_HEADER("pageurlpath", "header:Link"),
    TOKEN("pagetokenpath", "/cursor", "pagetokenparam", "cursor"),
    ROWS_NEXT_COUNTING,
    ROWS_NEXT_WITH_PAGE_COUNT,
    ROWS_NEXT_WITH_TOKEN,
    ENUM;

    private final String inputs;

    Style(String... inputs) {
      this.inputs = String.join(" ", inputs);
    }

    boolean isCounted() {
      return this == NUMBER
          || this == NUMBER_WITHOUT_SIZE
          || this == OFFSET
          || this == ROWS_NEXT_COUNTING;
    }

    boolean hasOpaqueToken() {
      return this == TOKEN || this == ROWS_NEXT_WITH_TOKEN;
    }
  }

  enum Fault {
    NONE,
    ERROR_BODY,
    ERRORS_BESIDE_ROWS,
    NO_BODY,
    EMPTY_ARRAY,
    STATUS_202,
    STATUS_400,
    STATUS_404,
    REPEATED_ROWS,
    IGNORED_PARAMETER,
    INSERT,
    DELETE
  }

  /**
   * {@code faultyPage} is an index from 0. An insert or delete happens just before it is served.
   */
  record Scenario(
      Style style, boolean reportsTotal, int rowCount, Fault fault, int faultyPage, int variant) {
    int getPageCount() {
      return (rowCount + PAGE_SIZE - 1) / PAGE_SIZE;
    }
  }

  private static final List<String> ERROR_BODIES =
      List.of(
          "{\"message\":\"Daily quota exceeded\"}",
          "{\"data\":null,\"errors\":[{\"message\":\"timeout\"}]}",
          "{\"ok\":false,\"data\":[]}",
          "{\"data\":\"call limit reached\"}",
          "{\"result\":{\"status\":\"error\"}}");

  private final Scenario scenario;
  private final AtomicInteger signature = new AtomicInteger();
  private final List<Integer> ids;
  private boolean hasFaulted;

  FaultyPagedApi(Scenario scenario) {
    this.scenario = scenario;
    this.ids = new ArrayList<>(IntStream.rangeClosed(1, scenario.rowCount()).boxed().toList());
  }

  static Rsd createScript(Style style, String url) {
    Rsd script =
        Rsd.ofColumns("kind", "id:integer", "name")
            .withAttribute("JSONPath", "$.data")
            .withAttribute("URI", url);
    String[] inputs = style.inputs.split(" ", -1);
    for (int i = 0; i + 1 < inputs.length; i += 2) {
      script.withAttribute(inputs[i], inputs[i + 1]);
    }
    String call = "<api:call op=\"jsonproviderGet\">%s<api:push/></api:call>";
    String advance = "<api:set attr=\"rows@next\" value=\"[p | add(1)]\"/>";
    return switch (style) {
      case ROWS_NEXT_COUNTING ->
          script
              .withAttribute("p", "[rows@next | def(1)]")
              .withAttribute("URI", url + "?page=[p]")
              .withGetBlock(call.formatted(advance));
      case ROWS_NEXT_WITH_PAGE_COUNT ->
          mapField(script, "pages")
              .withAttribute("p", "[rows@next | def(1)]")
              .withAttribute("URI", url + "?page=[p]")
              .withGetBlock(
                  call.formatted(
                      "<api:if attr=\"p\" value=\"[pages]\" operator=\"lessthan\">"
                          + advance
                          + "</api:if>"));
      case ROWS_NEXT_WITH_TOKEN ->
          mapField(script, "cursor")
              .withAttribute("URI", url + "?cursor=[rows@next | def('')]")
              .withGetBlock(
                  call.formatted("<api:set attr=\"rows@next\" value=\"[cursor | allownull()]\"/>"));
      case ENUM ->
          mapField(script, "pages")
              .withAttribute("URI", url + "?page=1")
              .withAttribute("s.last", 1)
              .withGetBlock(
                  """
                  <api:call op="jsonproviderGet"><api:set attr="s.last" value="[pages]"/></api:call>
                  <api:enum range="1..[s.last]"><api:set attr="URI" value="%s?page=[_value]"/><api:push op="jsonproviderGet"/></api:enum>
                  """
                      .formatted(url));
      default -> script;
    };
  }

  private static Rsd mapField(Rsd script, String name) {
    return script
        .withAttribute("ElementMapName#", name)
        .withAttribute("ElementMapPath#", "/" + name);
  }

  /** The ids as they are now. */
  synchronized List<Integer> getIds() {
    return List.copyOf(ids);
  }

  @Override
  public synchronized Response handleRequest(Request request) {
    int offset = getOffset(request);
    boolean isFaulty = offset == scenario.faultyPage() * PAGE_SIZE;
    Fault fault =
        isFaulty || scenario.fault() == Fault.IGNORED_PARAMETER ? scenario.fault() : Fault.NONE;
    boolean isFirstFault = isFaulty && !hasFaulted;
    hasFaulted |= isFaulty;
    if (isFirstFault && fault == Fault.INSERT) {
      ids.add(0, 0);
    } else if (isFirstFault && fault == Fault.DELETE) {
      ids.remove(0);
    }
    return switch (fault) {
      case ERROR_BODY ->
          Response.ofJson(ERROR_BODIES.get(scenario.variant() % ERROR_BODIES.size()));
      case ERRORS_BESIDE_ROWS ->
          createPage(offset, offset + 1, Map.of("errors", List.of("shard failed")));
      case NO_BODY -> Response.ofJson("");
      case EMPTY_ARRAY -> createPage(offset, ids.size(), Map.of());
      case STATUS_202 ->
          isFirstFault
              ? Response.ofJson("{}").withStatus(202)
              : createPage(offset, offset, Map.of());
      case STATUS_400 -> Response.ofJson("{\"error\":\"quota exceeded\"}").withStatus(400);
      case STATUS_404 -> Response.ofText("no upstream").withStatus(404);
      case REPEATED_ROWS -> createPage(offset, offset - PAGE_SIZE, Map.of());
      case IGNORED_PARAMETER -> createPage(0, 0, Map.of());
      default -> createPage(offset, offset, Map.of());
    };
  }

  private static int getOffset(Request request) {
    String cursor = request.getParam("cursor");
    return cursor != null
        ? cursor.length() * PAGE_SIZE
        : request.getIntParam("offset", (request.getIntParam("page", 1) - 1) * PAGE_SIZE);
  }

  /** The envelope of the page at {@code offset}, with the rows from {@code rowOffset}. */
  private Response createPage(int offset, int rowOffset, Map<String, Object> extraFields) {
    Map<String, Object> body = new HashMap<>(extraFields);
    body.put("data", ids.stream().skip(rowOffset).limit(PAGE_SIZE).map(this::createRow).toList());
    body.put("pages", (ids.size() + PAGE_SIZE - 1) / PAGE_SIZE);
    int nextIndex = offset / PAGE_SIZE + 1;
    boolean hasNext = offset + PAGE_SIZE < ids.size();
    if (hasNext && scenario.style() == Style.LINK) {
      body.put("next", "?page=" + (nextIndex + 1));
    } else if (hasNext && scenario.style().hasOpaqueToken()) {
      body.put("cursor", "x".repeat(nextIndex));
    }
    Response response = Response.ofJson(body);
    if (hasNext && scenario.style() == Style.LINK_HEADER) {
      response = response.withHeader("Link", "<?page=" + (nextIndex + 1) + ">; rel=next");
    }
    return scenario.reportsTotal() ? response.withHeader("X-Total-Count", ids.size()) : response;
  }

  /** In odd variants, an undeclared field changes with every response. */
  private Map<String, Object> createRow(int id) {
    int signed = scenario.variant() % 2 == 0 ? 0 : signature.incrementAndGet();
    return Map.of("kind", "pet", "id", id, "name", "n" + id, "signature", signed);
  }
}
