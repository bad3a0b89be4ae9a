package io.github.sparkrsd.it.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.github.sparkrsd.it.support.SparkTestBase;
import io.github.sparkrsd.testing.Response;
import io.github.sparkrsd.testing.Rsd;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.ExplainMode;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One query reads a table once, and each action reads it again. */
@Tag(SparkTestBase.CLUSTER)
class SharedReadIT extends SparkTestBase {
  private static final String SHARED_READ = "RsdSharedRead";

  private final AtomicInteger version = new AtomicInteger(1);

  @BeforeEach
  void createViews() {
    spark.conf().set("spark.sql.codegen.wholeStage", false);
    api.onPath(
        "/t",
        request -> {
          int page = request.getIntParam("page", 0);
          return Response.ofJson(
              List.of(Map.of("id", page, "name", "n" + page, "v", version.get())));
        });
    loadPages(4).createOrReplaceTempView("t");
    loadScript(Shop.serveComments(api)).createOrReplaceTempView("comments");
  }

  private Dataset<Row> loadPages(int pageCount) {
    return loadScript(
        Rsd.ofColumns("id:integer", "name", "v:integer")
            .withAttribute("JSONPath", "$.")
            .withGetBlock(
                """
                <api:enum range="1..%d">
                  <api:set attr="URI" value="%s?page=[_value]"/>
                  <api:call op="jsonproviderGet"><api:push/></api:call>
                </api:enum>
                """
                    .formatted(pageCount, api.getUrl("/t"))));
  }

  private List<JavaRDD<?>> getRowCaches() {
    return new JavaSparkContext(spark.sparkContext())
        .getPersistentRDDs().values().stream()
            .filter(rdd -> String.valueOf(rdd.name()).startsWith("rsd rows"))
            .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          1 2 3 4;      4;  SELECT id FROM t ORDER BY id DESC
          1 2 3 4;      4;  SELECT /*+ REPARTITION_BY_RANGE(3, id) */ id FROM t
          2|n1 3|n2 4|n3; 4; SELECT a.id, b.name FROM t a JOIN t b ON a.id = b.id + 1
          1 3 4;        4;  SELECT id FROM t WHERE id < 2 UNION ALL SELECT id FROM t WHERE name > 'n2'
          4;            4;  SELECT id FROM t WHERE id = (SELECT max(id) FROM t)
          4 4;          4;  SELECT count(*) FROM t UNION ALL SELECT count(*) FROM t
          12;           4;  SELECT /*+ SHUFFLE_REPLICATE_NL(t) */ count(*) FROM t, range(0, 3, 1, 3)
          10 20 21 40;  8;  SELECT c.id FROM t JOIN comments c ON c.post = t.id ORDER BY 1
          1|1 2|2 3|0 4|1; 8; SELECT t.id, n FROM t, LATERAL (SELECT count(*) n FROM comments c WHERE c.post = t.id AND c.id > t.id)
          20|21;        8;  WITH j AS (SELECT c.id FROM t JOIN comments c ON c.post = t.id) SELECT * FROM j a JOIN j b ON a.id + 1 = b.id
          10 20 21;     2;  SELECT id FROM comments WHERE post = '1' UNION ALL SELECT id FROM comments WHERE post = '2'
          10 20 21;     2;  SELECT c.id FROM comments c JOIN range(1, 2) r ON post = r.id UNION ALL SELECT c.id FROM comments c JOIN range(2, 3) r ON post = r.id
          """)
  void sendsEachRequestOncePerAction(String expectedRows, int requestCount, String query) {
    int expectedRequestCount = 0;
    for (boolean isAdaptive : List.of(true, false)) {
      spark.conf().set("spark.sql.adaptive.enabled", isAdaptive);
      Dataset<Row> result = spark.sql(query);
      for (int action = 0; action < 2; action++) {
        assertThat(String.join(" ", collectRows(result))).isEqualTo(expectedRows);
        expectedRequestCount += requestCount;
        assertThat(api.getRequests()).hasSize(expectedRequestCount);
      }
    }
  }

  @Test
  void scriptThatSendsTheSelectedColumnsIsReadForEachColumnList() {
    api.onPath(
        "/report",
        request ->
            Response.ofJson(
                request.getParams().get("groupBy").contains("city")
                    ? List.of(
                        Map.of("country", "NO", "city", "a"), Map.of("country", "NO", "city", "b"))
                    : List.of(Map.of("country", "NO"))));
    Dataset<Row> report =
        loadScript(
            Rsd.ofColumns("country", "city")
                .withAttribute("URI", api.getUrl("/report?groupBy=[_query.selectcolumns]"))
                .withAttribute("JSONPath", "$."));

    assertThat(collectRows(report.select("country").union(report.select("city"))))
        .containsExactlyInAnyOrder("NO", "a", "b");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 5 << 20})
  void relationalTablesShareOneDocument(int paddingLength) {
    api.onPath(
        "/orders",
        request -> {
          int number = version.incrementAndGet();
          return Response.ofJson(
              "{\"orders\":[%s{\"no\":%d,\"lines\":[{\"sku\":%d}]}]}"
                  .formatted(" ".repeat(paddingLength), number, number));
        });
    for (String table : List.of("orders", "lines")) {
      createReader("uri", api.getUrl("/orders"), "DataModel", "Relational", "table", table)
          .load()
          .createOrReplaceTempView(table);
    }
    Dataset<Row> joined =
        spark.sql("SELECT no, sku FROM orders o JOIN lines l ON o._id = l.orders_id");

    for (int action = 0; action < 2; action++) {
      int expectedNumber = version.get() + 1;
      assertThat(collectRows(joined)).containsExactly(expectedNumber + "|" + expectedNumber);
      assertThat(version).hasValue(expectedNumber);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"s.%s", "a[0].%s", "m['k'].%s"})
  void scansOfDifferentNestedFieldsShareOneRead(String accessor) {
    Map<String, Object> fields = Map.of("x", 1, "y", 2, "z", 3);
    api.onPath(
        "/nested",
        Response.ofJson(
            List.of(
                Map.of("s", fields, "a", List.of(fields), "m", Map.of("k", fields)),
                Map.of("other", 0))));
    String info =
        """
        <attr name="s" xs:type="STRUCT"/>
        <attr name="a" xs:type="array&lt;STRUCT>"/>
        <attr name="m" xs:type="map&lt;string,STRUCT>"/>
        """;
    Dataset<Row> table =
        loadScript(
            Rsd.ofColumns("other")
                .withInfo(info.replace("STRUCT", "struct&lt;x:int,y:int,z:int>"))
                .withAttribute("URI", api.getUrl("/nested"))
                .withAttribute("JSONPath", "$."));
    Dataset<Row> union =
        table.selectExpr(accessor.formatted("z")).union(table.selectExpr(accessor.formatted("x")));

    assertThat(collectRows(union)).containsExactlyInAnyOrder("1", "3", "null", "null");
    assertThat(api.getRequests()).hasSize(1);
  }

  @Test
  void lostExecutorsDoNotChangeTheRows() {
    assumeFalse(spark.sparkContext().isLocal(), "kills executors");
    JavaRDD<Row> rows = spark.table("t").union(spark.table("t")).javaRDD();
    List<Row> expected = rows.collect();

    ProcessHandle.current()
        .children()
        .filter(child -> child.info().command().orElse("").endsWith("java"))
        .forEach(ProcessHandle::destroyForcibly);

    assertThat(rows.collect()).isEqualTo(expected);
    assertThat(api.getRequests()).hasSizeGreaterThan(4);
  }

  @Test
  void filtersThatSkipNoCallShareAScriptWithSeveralCalls() {
    Dataset<Row> table =
        loadScript(
            Rsd.ofColumns("id:integer")
                .withAttribute("URI", api.getUrl("/t?page=1"))
                .withAttribute("JSONPath", "$.")
                .withGetBlock(
                    """
                    <api:push op="jsonproviderGet"/>
                    <api:set attr="URI" value="%s"/>
                    <api:push op="jsonproviderGet"/>
                    """
                        .formatted(api.getUrl("/t?page=2"))));

    assertThat(collectRows(table.where("id < 2").union(table.where("id > 1"))))
        .containsExactly("1", "2");
    assertThat(api.getRequests()).hasSize(2);
  }

  @Test
  void explainShowsSharingOnlyWhereAScanWouldRepeat() {
    Dataset<Row> table = spark.table("t");

    assertThat(explainPlan(table.orderBy("id"))).contains(SHARED_READ);
    assertThat(
            table.union(table).queryExecution().explainString(ExplainMode.fromString("formatted")))
        .contains(SHARED_READ);
    assertThat(
            Stream.of(table, table.orderBy("id").limit(2), table.groupBy("v").count().orderBy("v")))
        .noneMatch(query -> explainPlan(query).contains(SHARED_READ));
    assertThat(api.getRequests()).isEmpty();
  }

  @Test
  void limitStopsAUnionEarly() {
    Dataset<Row> table = loadPages(1000);

    assertThat(table.union(table).limit(2).collectAsList()).hasSize(2);
    assertThat(table.where("id > 1").union(table.where("id > 2")).limit(2).collectAsList())
        .hasSize(2);
    assertThat(api.getRequests()).hasSizeLessThan(100);
  }

  @Test
  void releasesTheRowsAfterAWrite() {
    List<Integer> earlierIds = getRowCaches().stream().map(JavaRDD::id).toList();
    spark.conf().set("spark.sql.codegen.wholeStage", true);

    spark.table("t").orderBy("id").write().json(directory + "/sorted");

    assertThat(api.getRequests()).hasSize(4);
    assertThat(spark.read().json(directory + "/sorted").count()).isEqualTo(4);
    await().until(() -> getRowCaches().stream().allMatch(rdd -> earlierIds.contains(rdd.id())));
  }

  @Test
  void lostRowsAreReadAgainOnlyIfUnchanged() {
    JavaRDD<Row> rows = spark.table("t").union(spark.table("t")).javaRDD();
    List<Row> expected = rows.collect();
    assertThat(api.getRequests()).hasSize(4);

    getRowCaches().forEach(cache -> cache.unpersist(true));

    assertThat(rows.collect()).isEqualTo(expected);
    version.set(2);
    assertThatThrownBy(rows::collect).hasStackTraceContaining("returned different rows");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void secondActionSeesChangedData(boolean isAdaptive) {
    spark.conf().set("spark.sql.adaptive.enabled", isAdaptive);
    Dataset<Row> sums = spark.sql("SELECT sum(v) FROM t");

    assertThat(collectRows(sums)).containsExactly("4");
    version.set(2);
    assertThat(sums.toLocalIterator().next().getLong(0)).isEqualTo(8);
    version.set(3);
    assertThat(collectRows(sums.localCheckpoint())).containsExactly("12");
    version.set(4);
    assertThat(collectRows(sums.localCheckpoint())).containsExactly("16");
  }

  @Test
  void cachedResultIsNotReadAgain() {
    Dataset<Row> cached = spark.table("t").select("v").orderBy("v").cache();
    try {
      assertThat(collectRows(cached)).containsOnly("1");
      version.set(2);
      assertThat(collectRows(cached)).containsOnly("1");
      assertThat(api.getRequests()).hasSize(4);
    } finally {
      cached.unpersist();
    }
  }
}
