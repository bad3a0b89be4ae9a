package io.github.sparkrsd.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.sparkrsd.examples.ExportJob;
import io.github.sparkrsd.examples.GeocodeJob;
import io.github.sparkrsd.examples.shop.SampleApi;
import io.github.sparkrsd.it.support.SparkTestBase;
import io.github.sparkrsd.testing.ChildProcess;
import io.github.sparkrsd.testing.Project;
import io.github.sparkrsd.testing.Response;
import io.github.sparkrsd.testing.Rsd;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The files and the job in {@code examples}, against the sample API. */
@Tag(SparkTestBase.SMOKE)
class ExamplesIT extends SparkTestBase {
  @AutoClose private final SampleApi shop;

  ExamplesIT() throws IOException {
    shop = new SampleApi(0, Duration.ZERO);
  }

  @ParameterizedTest
  @CsvSource({
    "customers, 120",
    "orders, 5000",
    "customer_orders, 5000",
    "reviews, 300",
    "products, 8",
    "stores, 6"
  })
  void eachTableHasAllItsRowsAndValues(String name, int count) {
    assertThat(collectRows(loadTable(name)))
        .hasSize(count)
        .doesNotHaveDuplicates()
        .noneMatch(row -> row.contains("null"));
  }

  @Test
  void theDateFilterReachesTheApi() {
    assertThat(
            collectRows(
                loadTable("orders")
                    .where("placed >= '2024-03-01' AND placed < '2024-03-01 03:00'")))
        .containsExactly(
            "807|91|2024-03-01T01:59:06Z|shipped|23.58",
            "808|92|2024-03-01T02:57:04Z|shipped|87.98");
    assertThat(shop.getRequestCount()).isEqualTo(1);
  }

  @Test
  void theLookupTakesItsInputFromTheQuery() {
    assertThat(collectRows(loadTable("order_items").where("order_id = 4")))
        .containsExactly("7|1|4");
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "json", "csv"})
  void theJobWritesValuesUnchangedAndKeepsEarlierOutput(String format) {
    api.onPath(
        "/notes",
        Response.ofJson(
            """
            [{"id": 1, "note": " a, \\"b\\" ", "at": "2024-03-01T10:00:00.123456Z"}, {"id": 2}]
            """));
    Rsd script =
        Rsd.ofColumns("id:integer", "note", "at:datetime")
            .withAttribute("URI", "[_connection.BaseUrl]/notes")
            .withAttribute("JSONPath", "$.");
    String output = directory.resolve("output").toString();
    String[] arguments = {
      script.writeTo(directory.resolve("notes.rsd")).toString(),
      output,
      "--format=" + format,
      "--where=id = 1",
      "--option=BaseUrl=" + api.getUrl()
    };

    assertThat(ExportJob.executeJob(arguments)).isZero();
    assertThat(ExportJob.executeJob(arguments)).as("a second run into the same directory").isOne();

    Dataset<Row> written =
        spark
            .read()
            .format(format)
            .schema("id bigint, note string, at timestamp")
            .option("header", true)
            .option("escape", "\"")
            .load(output);
    assertThat(collectRows(written)).containsExactly("1| a, \"b\" |2024-03-01T10:00:00.123456Z");
  }

  @Test
  void aGeneratedLookupGeocodesACsvFile() {
    Path cli = Project.resolvePath("cli/target/rsd.jar");
    assumeTrue(Files.exists(cli), "needs the module cli in the build");
    ChildProcess.runToCompletion(
        new ProcessBuilder(
            ChildProcess.getJavaExecutable(),
            "-jar",
            cli.toString(),
            "generate",
            "--wadl",
            shop.getUrl() + "/geocode.wadl",
            "--out",
            directory.toString()));
    int before = shop.getRequestCount();
    String output = directory.resolve("output").toString();

    GeocodeJob.main(
        new String[] {
          Project.resolvePath("examples/addresses.csv").toString(),
          directory.resolve("geocode.rsd").toString(),
          output
        });

    assertThat(
            collectRows(spark.read().option("header", true).csv(output).select("name", "latitude")))
        .containsExactly(
            "Blue Bakery|60.39",
            "Corner Deli|51.05",
            "Lost Cafe|null",
            "Old Bistro|45.76",
            "Old Bistro's terrace|45.76");
    assertThat(shop.getRequestCount() - before).as("one request per distinct address").isEqualTo(4);
  }

  private Dataset<Row> loadTable(String name) {
    return createReader("BaseUrl", shop.getUrl())
        .load(Project.resolvePath("examples/rsd/" + name + ".rsd").toString());
  }
}
