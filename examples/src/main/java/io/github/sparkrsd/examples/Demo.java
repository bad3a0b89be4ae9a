package io.github.sparkrsd.examples;

import io.github.sparkrsd.examples.shop.SampleApi;
import java.io.IOException;
import java.time.Duration;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Starts the sample API and queries three of its tables. Runs from the project's root. */
public final class Demo {
  private final SparkSession spark;
  private final SampleApi api;

  private Demo(SparkSession spark, SampleApi api) {
    this.spark = spark;
    this.api = api;
  }

  public static void main(String[] args) throws IOException {
    SparkSession spark =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.ui.enabled", false)
            .config("spark.sql.shuffle.partitions", 2)
            .config("spark.sql.session.timeZone", "UTC")
            .getOrCreate();
    try (SampleApi api = new SampleApi(0, Duration.ofMillis(50))) {
      System.out.println("The sample API is at " + api.getUrl() + " and has 50 ms of latency.\n");
      Demo demo = new Demo(spark, api);
      demo.showQuery(
          "Paged: the pages are fetched in parallel",
          "orders",
          "SELECT status, count(*) AS orders, sum(total) AS total FROM orders"
              + " GROUP BY status ORDER BY status");
      demo.showQuery(
          "Nested: one call for each customer, in parallel",
          "customer_orders",
          "SELECT customer_id, customer, city, sum(total) AS total FROM customer_orders"
              + " GROUP BY ALL ORDER BY total DESC LIMIT 5");
      demo.showQuery(
          "Filtered by date: the bounds are sent to the API",
          "orders",
          "SELECT * FROM orders WHERE placed >= '2024-03-01' AND placed < '2024-03-01 12:00'");
    } finally {
      spark.stop();
    }
  }

  private void showQuery(String title, String table, String query) {
    String file = "examples/rsd/" + table + ".rsd";
    System.out.printf("%s (%s)%n> %s%n", title, file, query);
    Dataset<Row> rows = spark.read().format("rsd").option("BaseUrl", api.getUrl()).load(file);
    rows.createOrReplaceTempView(table);

    int initialRequestCount = api.getRequestCount();
    spark.sql(query).show(false);
    System.out.printf("Requests sent: %d%n%n", api.getRequestCount() - initialRequestCount);
  }
}
