package io.github.sparkrsd.it.deploy;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sparkrsd.examples.shop.SampleApi;
import io.github.sparkrsd.testing.ChildProcess;
import io.github.sparkrsd.testing.Project;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** A Spark Connect server has the jar; its client, another process, does not. */
@EnabledIfSystemProperty(named = "rsd.spark.version", matches = "4\\..*")
class SparkConnectIT {
  private static final Path CONNECT = SparkHome.DIRECTORY.resolve("connect");

  @Test
  void aClientReadsFiltersAndJoins(@TempDir Path directory) throws IOException {
    int port = ChildProcess.findFreePort();
    try (SampleApi api = new SampleApi(0, Duration.ZERO);
        ChildProcess server = startServer(directory, port)) {
      server.awaitPort(port);

      ProcessBuilder client =
          SparkHome.buildCommand(
              directory,
              buildClientClassPath(),
              Client.class.getName(),
              api.getUrl(),
              Project.resolvePath("examples/rsd").toString());
      client.environment().put("SPARK_REMOTE", "sc://127.0.0.1:" + port);

      assertThat(ChildProcess.runToCompletion(client))
          .contains("orders: 5000", "items of order 4: [[7,1]]");
    }
  }

  private static ChildProcess startServer(Path directory, int port) {
    return new ChildProcess(
        SparkHome.buildCommand(
            directory,
            SparkHome.JARS + File.pathSeparator + CONNECT.resolve("spark-connect_2.13.jar"),
            SparkHome.SUBMIT,
            "--master=local[2]",
            "--conf=spark.ui.enabled=false",
            "--conf=spark.connect.grpc.binding.address=127.0.0.1",
            "--conf=spark.connect.grpc.binding.port=" + port,
            "--jars=" + Project.getConnectorJar(),
            "--class=org.apache.spark.sql.connect.service.SparkConnectServer",
            "spark-internal"));
  }

  /** Without Spark's SQL engine, so that the client cannot run a query itself. */
  private static String buildClientClassPath() throws IOException {
    try (Stream<Path> jars = Files.list(SparkHome.DIRECTORY.resolve("jars"))) {
      return Stream.concat(
              Stream.of(
                  Path.of("target/test-classes").toAbsolutePath(),
                  CONNECT.resolve("spark-connect-client-jvm_2.13.jar")),
              jars.filter(jar -> !jar.getFileName().toString().startsWith("spark-sql_")))
          .map(Path::toString)
          .collect(joining(File.pathSeparator));
    }
  }

  static final class Client {
    private Client() {}

    /** The arguments are the API's base URL and the directory of RSD files. */
    public static void main(String[] args) throws IOException {
      SparkSession spark = SparkSession.builder().getOrCreate();
      Dataset<Row> orders =
          spark.read().format("rsd").option("BaseUrl", args[0]).load(args[1] + "/orders.rsd");
      Dataset<Row> items =
          spark
              .read()
              .format("rsd")
              .option("BaseUrl", args[0])
              .option("script", Files.readString(Path.of(args[1], "order_items.rsd")))
              .load();

      System.out.println("orders: " + orders.count());
      System.out.println(
          "items of order 4: "
              + orders
                  .where("id = 4")
                  .join(items, orders.col("id").equalTo(items.col("order_id")))
                  .select("product_id", "quantity")
                  .collectAsList());
      spark.stop();
    }
  }
}
