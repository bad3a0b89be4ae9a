package io.github.sparkrsd.it.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sparkrsd.it.support.SparkTestBase;
import io.github.sparkrsd.testing.NodeServer;
import io.github.sparkrsd.testing.Request;
import io.github.sparkrsd.testing.Response;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.ui.SQLAppStatusStore;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class WriteIT extends SparkTestBase {
  private static final String SCRIPT =
      """
      <api:script xmlns:api="http://apiscript.com/ns?v1" xmlns:xs="http://www.w3.org/2001/XMLSchema">
        <api:info title="pets" xmlns:other="http://apiscript.com/ns?v1">
          <attr name="id" xs:type="integer" key="true" readonly="true" other:xPath="/json/id"/>
          <attr name="name" other:xPath="/json/name"/>
          <attr name="city" other:xPath="/json/owner/city"/>
          <attr name="age" xs:type="integer" other:xPath="/json/age"/>
        </api:info>
        <api:set attr="URI" value="%s"/>
        <api:set attr="JSONPath" value="$."/>
        <api:set attr="ContentType" value="application/json"/>
        <api:script method="GET"><api:push op="jsonproviderGet"/></api:script>
        <api:script method="POST">
          <api:set attr="method" value="POST"/>
          <api:set attr="data" value="%s"/>
          <api:push op="jsonproviderGet"/>
        </api:script>
        <api:script method="MERGE">
          <api:set attr="method" value="PATCH"/>
          <api:set attr="URI" value="[URI]/[_input.id]"/>
          <api:set attr="data" value="[_row.json]"/>
          <api:push op="jsonproviderGet"/>
        </api:script>
        <api:script method="DELETE">
          <api:set attr="method" value="DELETE"/>
          <api:set attr="URI" value="[URI]/[_input.id]"/>
          <api:push op="jsonproviderGet"/>
        </api:script>
      </api:script>
      """;

  private String scriptPath;

  @BeforeEach
  void saveDefaultScript() throws IOException {
    api.onPath("/pets", Response.ofJson("{\"id\": 1}"));
    saveScript(api.getUrl("/pets"), "[_row.json]");
  }

  @Test
  @Tag(SMOKE)
  void jsonServerStoresInsertsUpdatesAndDeletes() throws IOException {
    Path database = Files.writeString(directory.resolve("db.json"), "{\"pets\": []}");
    try (NodeServer server = NodeServer.startWritableJsonServer(database)) {
      saveScript(server.getUrl("/pets"), "[_row.json]");
      registerTables();

      createWriter("SELECT id AS AGE, concat('Zoë \"', id) AS Name, null AS city FROM range(3)")
          .save();
      runSql("INSERT INTO pets (city, name) VALUES ('Oslo', 'view')");
      runSql("INSERT INTO shop.pets (age, name) VALUES ('7', 'catalog')");
      runSql("INSERT INTO pets SELECT null AS age, 'position' AS city, 'Lyon' AS name, 9 AS id");
      createWriter("SELECT id, 'Porto' AS city, null AS age FROM pets WHERE age = 1")
          .option("operation", "update")
          .save();
      createWriter("SELECT id FROM pets WHERE age = 2").option("operation", "delete").save();

      assertThat(runSql("SELECT name, city, age FROM pets"))
          .containsExactly(
              "Zoë \"0|null|0",
              "Zoë \"1|Porto|null",
              "catalog|null|7",
              "position|Lyon|9",
              "view|Oslo|null");
    }
  }

  @Test
  void unsupportedStatementsShowTheDataFrameForm() {
    registerTables();
    for (String table : List.of("pets", "shop.pets")) {
      for (String statement :
          List.of(
              "UPDATE %s SET age = 1 WHERE id = 1",
              "DELETE FROM %s WHERE id = 1",
              "DELETE FROM %s",
              "MERGE INTO %s t USING (SELECT 1 id) s ON t.id = s.id WHEN MATCHED THEN DELETE",
              "INSERT OVERWRITE %s (name) VALUES ('Rex')")) {
        assertThatThrownBy(() -> runSql(statement.formatted(table)), statement, table)
            .hasMessageContaining("df.write.format(\"rsd\")");
      }
    }
    assertThatThrownBy(() -> runSql("TRUNCATE TABLE shop.pets")).hasMessageContaining("df.write");
    assertThatThrownBy(() -> createWriter("SELECT 'Rex' name").mode("overwrite").save())
        .hasMessageContaining("df.write");
    assertThatThrownBy(() -> runSql("INSERT INTO pets SELECT 'Rex' name"))
        .hasMessageContaining("column list");
    assertThat(api.getRequests()).isEmpty();
  }

  @Test
  void invalidLastRowPreventsEveryRequest() {
    assertThatThrownBy(
            () ->
                createWriter("SELECT nullif(id, 999) id FROM range(1000)")
                    .option("operation", "delete")
                    .save())
        .hasMessageContaining("'id'");
    assertThatThrownBy(
            () -> createWriter("SELECT if(id = 999, 'x', string(id)) age FROM range(1000)").save())
        .hasMessageContaining("'age'");
    assertThat(api.getRequests()).isEmpty();
  }

  @Test
  @Tag(CLUSTER)
  void firstFailureStopsTheWriteAndEveryRowHasAResult() {
    api.onPath(
        "/pets",
        request ->
            request.body().contains("2") ? Response.ofStatus(422) : Response.ofJson("{\"id\": 8}"));
    String resultsPath = directory.resolve("results").toString();

    assertThatThrownBy(
            () ->
                createWriter("SELECT id age FROM range(5)")
                    .option("maxConcurrency", 1)
                    .option("resultsPath", resultsPath)
                    .save())
        .hasMessageContaining("2 written, 1 rejected, 0 unknown, 2 unsent");

    assertThat(
            collectRows(spark.read().json(resultsPath).select("input.age", "status", "output.id")))
        .containsExactly(
            "0|written|8", "1|written|8", "2|rejected|null", "3|unsent|null", "4|unsent|null");
  }

  @Test
  void replayedEpochRepeatsItsIdempotencyKeys() throws Exception {
    saveScript(api.getUrl("/pets"), "[_rows.json]");
    Path input = Files.createDirectory(directory.resolve("input"));
    Files.writeString(input.resolve("names.txt"), "a\nb\na\nc\na\na\nd\ne\n");
    Map<String, String> firstRun = runStream(input, "length(value)");
    // The state after a driver crash between the write and the commit.
    Files.delete(directory.resolve("checkpoint/commits/0"));
    Files.deleteIfExists(directory.resolve("checkpoint/commits/.0.crc"));

    assertThat(runStream(input, "hash(value)")).hasSize(4).isEqualTo(firstRun);
  }

  @Test
  void rowsAndRequestsAreSqlMetrics() throws TimeoutException {
    createWriter("SELECT id age FROM range(3)").save();

    spark.sparkContext().listenerBus().waitUntilEmpty();
    SQLAppStatusStore store = spark.sharedState().statusStore();
    var execution = store.executionsList().last();
    var values = store.executionMetrics(execution.executionId());
    Map<String, String> metrics = new HashMap<>();
    for (var iterator = execution.metrics().iterator(); iterator.hasNext(); ) {
      var metric = iterator.next();
      metrics.put(metric.name(), values.get(metric.accumulatorId()).getOrElse(() -> ""));
    }
    assertThat(metrics).containsEntry("rows written", "3").containsEntry("requests", "3");
  }

  /** Returns the body that was sent with each idempotency key. */
  private Map<String, String> runStream(Path input, String partitionKey) throws Exception {
    api.clearRequests();
    spark
        .readStream()
        .text(input.toString())
        .repartition(3, functions.expr(partitionKey))
        .toDF("name")
        .writeStream()
        .format("rsd")
        .trigger(Trigger.AvailableNow())
        .option("checkpointLocation", directory.resolve("checkpoint").toString())
        .option("idempotencyHeader", "Key")
        .option("BatchSize", 2)
        .start(scriptPath)
        .awaitTermination();
    return api.getRequests().stream()
        .collect(Collectors.toMap(request -> request.getHeader("Key"), Request::body));
  }

  private void saveScript(String url, String insertBody) throws IOException {
    scriptPath =
        Files.writeString(directory.resolve("pets.rsd"), SCRIPT.formatted(url, insertBody))
            .toString();
  }

  private void registerTables() {
    createReader().load(scriptPath).createOrReplaceTempView("pets");
    spark.conf().set("spark.sql.catalog.shop", "io.github.sparkrsd.RsdCatalog");
    spark.conf().set("spark.sql.catalog.shop.location", directory.toString());
  }

  private DataFrameWriter<Row> createWriter(String query) {
    return spark.sql(query).write().format("rsd").mode("append").option("path", scriptPath);
  }
}
