package io.github.sparkrsd.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sparkrsd.it.support.OlingoService;
import io.github.sparkrsd.it.support.SparkTestBase;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Reads a real Apache Olingo service. */
class ODataIT extends SparkTestBase {
  private static final int ORDERS = 600;

  private final OlingoService service = new OlingoService(api, ORDERS);

  private Dataset<Row> loadOrders(String partitions) {
    return createReader(
            "format",
            "odata",
            "uri",
            service.getUrl(),
            "table",
            "Orders",
            "numPartitions",
            partitions)
        .load();
  }

  private List<String> getSentValues(String option) {
    return api.getRequests().stream()
        .map(request -> request.getParam(option))
        .filter(Objects::nonNull)
        .distinct()
        .toList();
  }

  @Test
  @Tag(SMOKE)
  void typesComeFromTheMetadata() {
    Dataset<Row> orders = loadOrders("2");

    assertThat(orders.schema().catalogString())
        .isEqualTo(
            "struct<id:bigint,buyer:string,total:decimal(12,2),placed:timestamp,due:date,gift:boolean,ticket:string,"
                + "seal:binary,status:string,shipTo.city:string,tags:string>");
    assertThat(collectRows(orders.where("id = 1").selectExpr("*", "hex(seal)").drop("seal")))
        .containsExactly(
            "1|O'Neil|0.25|2024-01-01T00:01:00Z|2024-02-02|false|00000000-0000-00ab-0000-000000000001|Paid|Lund|[\"t1\"]|FBFF");
  }

  @Test
  void rangesAndNextLinksReturnTheSameRows() {
    List<String> serial = collectRows(loadOrders("1").select("id", "buyer"));
    assertThat(getSentValues("$skip")).isEmpty();
    assertThat(getSentValues("$select")).containsExactly("id,buyer");

    assertThat(collectRows(loadOrders("2").select("id", "buyer")))
        .hasSize(ORDERS)
        .isEqualTo(serial);
    assertThat(getSentValues("$skip")).hasSizeGreaterThan(ORDERS / OlingoService.PAGE_SIZE);
  }

  @Test
  void pushedFiltersMatchTheSameRowsAsSpark() {
    Dataset<Row> remote = loadOrders("2").drop("seal");
    Dataset<Row> local = spark.createDataFrame(remote.collectAsList(), remote.schema());
    for (String filter :
        List.of(
            "buyer IN (\"O'Neil\", 'a&b +50% é', '')",
            "total > 10.25 AND total <= 20",
            "placed = '2024-01-01 00:07:00'",
            "placed <= '2024-01-01 00:07:00'",
            "due >= '2024-02-08' AND gift",
            "ticket = '00000000-0000-00ab-0000-000000000011'",
            "status = 'Sent' AND `shipTo.city` = 'Oslo'",
            "id < 300 AND (buyer IS NULL OR buyer <> 'Ann')")) {
      api.clearRequests();

      assertThat(collectRows(remote.where(filter)))
          .as(filter)
          .isNotEmpty()
          .isEqualTo(collectRows(local.where(filter)));
      assertThat(api.getRequests())
          .as("Olingo accepts " + filter)
          .allMatch(request -> request.getParam("$filter") != null);
    }
  }

  @Test
  void aLimitSendsOneRequest() {
    Dataset<Row> orders = loadOrders("2");
    api.clearRequests();

    assertThat(collectRows(orders.select("id").limit(3))).containsExactly("0", "1", "2");
    assertThat(api.getRequests())
        .singleElement()
        .matches(request -> "3".equals(request.getParam("$top")));
  }

  @Test
  void theCatalogHasEveryEntitySet() {
    spark.conf().set("spark.sql.catalog.shop", "io.github.sparkrsd.RsdCatalog");
    spark.conf().set("spark.sql.catalog.shop.format", "odata");
    spark.conf().set("spark.sql.catalog.shop.uri", service.getUrl());

    assertThat(collectRows(spark.sql("SHOW TABLES IN shop").select("tableName")))
        .containsExactly("Customers", "Orders");
    assertThat(
            runSql(
                "SELECT name, count(*) FROM shop.Orders JOIN shop.customers ON buyer = name GROUP BY name"))
        .containsExactly("Ann|100", "O'Neil|100");
  }
}
