package io.github.sparkrsd.runtime.execution.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.json.JsonMapper;
import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.data.vector.Column;
import io.github.sparkrsd.runtime.data.vector.ColumnType;
import io.github.sparkrsd.runtime.language.script.Script;
import io.github.sparkrsd.runtime.language.script.ScriptSource;
import io.github.sparkrsd.runtime.language.script.parse.ScriptParser;
import io.github.sparkrsd.runtime.pushdown.Binder;
import io.github.sparkrsd.runtime.pushdown.Bindings;
import io.github.sparkrsd.runtime.pushdown.Condition;
import io.github.sparkrsd.runtime.pushdown.Condition.Operator;
import io.github.sparkrsd.runtime.pushdown.KeyTuples;
import io.github.sparkrsd.runtime.pushdown.ScanConstraints;
import io.github.sparkrsd.testing.MockApi;
import io.github.sparkrsd.testing.Request;
import io.github.sparkrsd.testing.Response;
import io.github.sparkrsd.testing.Rsd;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Keys that are sent in batches give the rows of keys that are sent alone. */
class BatchedKeysTest {
  private static final JsonMapper JSON = new JsonMapper();
  private static final Column NAME = Column.of("name", ColumnType.STRING);
  private static final Column REGION = Column.of("region", ColumnType.LONG);
  private static final List<String> KEY_PREFIXES =
      List.of("", "00", "a b", "x&y=", "é/", "q\"\\", "%41+", "[{", "long".repeat(20));

  /** Where the script puts the keys. */
  private enum Placement {
    PARAMETER,
    QUERY_TEMPLATE,
    PATH,
    JSON_QUERY,
    JSON_BODY
  }

  @AutoClose private final MockApi api = new MockApi();

  private Rsd createScript(Placement placement, int batchSize) {
    String path =
        switch (placement) {
          case PARAMETER, JSON_BODY -> "/items";
          case QUERY_TEMPLATE -> "/items?names=[_input.name]";
          case PATH -> "/items/{name}";
          case JSON_QUERY -> "/items?json=[_input.name | jsonarray()]";
        };
    Rsd script =
        Rsd.ofColumns("size:integer")
            .withInfo(
                "<attr name=\"name\" %s other:batchsize=\"%d\"/>"
                    .formatted(
                        placement == Placement.PARAMETER ? "other:filter=\"names\"" : "",
                        batchSize))
            .withInfo("<attr name=\"region\" xs:type=\"integer\" other:filter=\"region\"/>")
            .withAttribute("URI", api.getUrl(path))
            .withAttribute("JSONPath", "$.data");
    return placement == Placement.JSON_BODY
        ? script
            .withAttribute("Method", "POST")
            .withAttribute("ContentType", "application/json")
            .withAttribute("data", "[_input.name | jsonarray()]")
        : script;
  }

  private static List<String> parseNames(Request request) throws IOException {
    String json = request.getParams().getOrDefault("json", request.body());
    if (!json.isEmpty()) {
      return JSON.readerForListOf(Object.class).<List<Object>>readValue(json).stream()
          .map(String.class::cast)
          .toList();
    }
    List<String> segments = request.getPathSegments();
    String list = request.getParams().getOrDefault("names", segments.get(segments.size() - 1));
    return List.of(list.split(",", -1));
  }

  /** A name has no, one or two rows. Each response also has a row that nothing requested. */
  private static Response createResponse(Request request) throws IOException {
    int region = request.getIntParam("region", 0);
    List<Map<String, Object>> rows = new ArrayList<>();
    for (String name : parseNames(request)) {
      for (int size = 0; size < Math.floorMod(name.hashCode(), 3); size++) {
        rows.add(Map.of("name", name, "region", region, "size", size));
      }
    }
    rows.add(Map.of("name", "unrequested", "region", region, "size", 0));
    return Response.ofJson(Map.of("data", rows));
  }

  private void serveItems() {
    api.onPath("/items", BatchedKeysTest::createResponse)
        .onPath("/items/*", BatchedKeysTest::createResponse);
  }

  private static ScanConstraints createInList(Object... names) {
    return ScanConstraints.of(List.of(new Condition("name", Operator.IN, List.of(names))));
  }

  private static ScanConstraints createJoin(List<Column> columns, Stream<List<Object>> tuples) {
    return new ScanConstraints(List.of(), List.of(KeyTuples.of(columns, tuples)), Set.of());
  }

  static IntStream streamSeeds() {
    return IntStream.range(0, Integer.getInteger("seeds", 20));
  }

  @ParameterizedTest
  @MethodSource("streamSeeds")
  void batchesEqualSingleKeys(int seed) {
    serveItems();
    SplittableRandom random = new SplittableRandom(seed);
    List<List<Object>> tuples = new ArrayList<>();
    for (int i = random.nextInt(5, 120); i > 0; i--) {
      String prefix = KEY_PREFIXES.get(random.nextInt(KEY_PREFIXES.size()));
      tuples.add(List.of(prefix + random.nextInt(60), random.nextLong(3)));
    }
    ScanConstraints constraints =
        random.nextBoolean()
            ? createJoin(List.of(NAME, REGION), tuples.stream())
            : createInList(tuples.stream().map(tuple -> tuple.get(0)).toArray());
    Placement placement = Placement.values()[seed % Placement.values().length];
    int batchSize = random.nextInt(1, 100);
    ScanFixture scan =
        new BoundScan(createScript(placement, batchSize))
            .withConstraints(constraints)
            .withTaskCount(random.nextInt(1, 6));
    List<String> actual = new ArrayList<>();
    for (Partition partition : scan.planPartitions()) {
      List<String> rows = scan.readRows(partition);
      assertThat(scan.readRows(partition)).as("a retried task").isEqualTo(rows);
      actual.addAll(rows);
    }
    assertThat(api.getRequests())
        .allSatisfy(
            request -> {
              assertThat(api.getUrl(request.uri().toString())).hasSizeLessThanOrEqualTo(2000);
              assertThat(parseNames(request)).hasSizeLessThanOrEqualTo(batchSize);
            });
    List<String> expected =
        new BoundScan(createScript(Placement.PARAMETER, 0)).withConstraints(constraints).readRows();
    assertThat(actual).isNotEmpty().containsExactlyInAnyOrderElementsOf(expected);
  }

  @ParameterizedTest
  @CsvSource({"PARAMETER, 0, 20", "JSON_BODY, 100, 20", "PARAMETER, 100, 63"})
  void batchesAreFullUnlessTheUrlIsTooLong(Placement placement, int keyPadding, int requestCount) {
    serveItems();
    new BoundScan(createScript(placement, 0))
        .withOption("batchSize.NAME", 50)
        .withConstraints(
            createJoin(
                List.of(NAME),
                IntStream.range(1000, 2000).mapToObj(i -> List.of("k".repeat(keyPadding) + i))))
        .readRows();
    assertThat(api.getRequests()).hasSize(requestCount);
  }

  @Test
  void slicesHoldTheirOwnBatches() {
    Script script =
        ScriptParser.parseScript(
            ScriptSource.of("t.rsd", createScript(Placement.PARAMETER, 2).toText()));
    Bindings bindings =
        new Binder(script, Settings.NONE, ZoneOffset.UTC)
            .bindConstraints(createInList("a", "b", "c", "d", "e"));
    Bindings slice = bindings.getSlice(1, 3);
    assertThat(slice.getBinding(0).parameters()).containsEntry("names", "c,d");
    assertThat(slice.getSlice(1, 2).getBinding(0).parameters()).containsEntry("names", "e");
  }

  @Test
  void keysAreEscapedAndSeparatorsAreNot() {
    serveItems();
    new BoundScan(createScript(Placement.PATH, 5))
        .withConstraints(createInList("a/b", "c d"))
        .readRows();
    assertThat(api.getRequests()).singleElement().hasToString("GET /items/a%2Fb,c%20d");
  }

  @Test
  void numericKeysAreJsonNumbers() {
    api.onPath("/items", Response.ofJson("{\"data\": []}"));
    Rsd script =
        createScript(Placement.PARAMETER, 0)
            .withAttribute("Method", "POST")
            .withAttribute("data", "[_input.size | jsonarray()]");
    new BoundScan(script)
        .withOption("batchSize.size", 5)
        .withConstraints(
            ScanConstraints.of(List.of(new Condition("size", Operator.IN, List.of(-1L, 7L)))))
        .readRows();
    assertThat(api.getRequests()).extracting(Request::body).containsExactly("[-1,7]");
  }

  @Test
  void keyWithTheSeparatorFails() {
    for (ScanConstraints constraints : List.of(createInList("a,b"), createInList("a,b", "c"))) {
      BoundScan scan = new BoundScan(createScript(Placement.PARAMETER, 5));
      assertThatThrownBy(() -> scan.withConstraints(constraints).readRows())
          .hasMessageContainingAll("'a,b'", "batchSize.name");
    }
    assertThat(api.getRequests()).isEmpty();
  }

  @Test
  void scriptThatCopiesTheKeyListToTheKeyColumnFails() {
    serveItems();
    Rsd script =
        createScript(Placement.QUERY_TEMPLATE, 5)
            .withGetBlock(
                """
                <api:call op="jsonproviderGet" out="row">
                  <api:set attr="row.name" value="[_input.name]"/>
                  <api:push item="row"/>
                </api:call>
                """);
    ScanFixture scan = new BoundScan(script).withConstraints(createInList("a", "b"));
    assertThatThrownBy(scan::readRows).hasMessageContainingAll("'name'", "batchSize.name");
  }

  @Test
  void descriptionNamesTheBatchSize() {
    Script script =
        ScriptParser.parseScript(
            ScriptSource.of("t.rsd", createScript(Placement.PARAMETER, 2).toText()));
    Binder binder = new Binder(script, Settings.NONE, ZoneOffset.UTC);
    assertThat(binder.describeTargets(createInList("a", "b", "c").conditions(), Set.of()))
        .contains("names: 3 values in batches of up to 2");
    assertThat(binder.describeTargets(List.of(), Set.of("name")))
        .contains("names: join or subquery in batches of up to 2");
  }

  @Test
  void responseWithoutTheKeyColumnFails() {
    api.onPath("/items", Response.ofJson("{\"data\": [{\"size\": 1}, {\"size\": 2}]}"));
    ScanFixture scan =
        new BoundScan(createScript(Placement.QUERY_TEMPLATE, 5))
            .withConstraints(createInList("a", "b"))
            .withColumns("size");
    assertThatThrownBy(scan::readRows).hasMessageContainingAll("'name'", "lack that column");
  }
}
