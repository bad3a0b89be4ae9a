package io.github.sparkrsd.it.deploy;

import static com.github.tomakehurst.wiremock.client.WireMock.equalTo;
import static com.github.tomakehurst.wiremock.client.WireMock.get;
import static com.github.tomakehurst.wiremock.client.WireMock.okJson;
import static com.github.tomakehurst.wiremock.client.WireMock.urlPathEqualTo;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.sparkrsd.testing.Project;
import io.github.sparkrsd.testing.Rsd;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.testcontainers.DockerClientFactory;

/**
 * Submits the example job with {@code --jars} to a cluster whose workers have none of our files.
 */
class SparkSubmitIT {
  private static final int PAGES = 40;
  private static final int PAGE_SIZE = 25;
  private static final Rsd SCRIPT =
      Rsd.ofColumns("id:integer")
          .withInput("shop", "string")
          .withAttribute("URI", "[_connection.BaseUrl]/[_input.shop]/orders")
          .withAttribute("JSONPath", "$.data")
          .withAttribute("EnablePaging", true)
          .withAttribute("pagenumberparam", "page")
          .withAttribute("pagesize", PAGE_SIZE)
          .withAttribute("pagetotalpath", "/json/total");

  @Test
  void submitsToAProcessCluster(@TempDir Path directory) throws Exception {
    exportsEveryRowUsingBothWorkers(new ProcessCluster(directory));
  }

  @Test
  @EnabledIfSystemProperty(
      named = "docker",
      matches = "true",
      disabledReason = "pulls large images, so it runs only with -Ddocker")
  void submitsToADockerCluster() throws Exception {
    assumeTrue(DockerClientFactory.instance().isDockerAvailable(), "needs Docker");
    exportsEveryRowUsingBothWorkers(new DockerCluster());
  }

  private static void exportsEveryRowUsingBothWorkers(Cluster cluster) throws Exception {
    try (cluster) {
      cluster.startCluster();
      servePages(cluster);
      cluster.writeDriverFile("orders.rsd", SCRIPT.toText().getBytes(UTF_8));
      cluster.writeDriverFile("spark-rsd.jar", Files.readAllBytes(Project.getConnectorJar()));
      cluster.writeDriverFile("job.jar", Files.readAllBytes(SparkHome.getJobJar()));

      String log =
          cluster.submitJob(
              List.of(
                  "--total-executor-cores=2",
                  "--conf=spark.scheduler.minRegisteredResourcesRatio=1",
                  "--conf=spark.scheduler.maxRegisteredResourcesWaitingTime=120s",
                  "--conf=spark.executor.extraJavaOptions=" + SparkHome.FAST_STARTUP_OPTION,
                  "--conf=spark.ui.enabled=false",
                  "--jars=spark-rsd.jar",
                  "--class=" + SparkHome.JOB_CLASS,
                  "job.jar",
                  "orders.rsd",
                  cluster.getOutputDirectory(),
                  "--format=json",
                  "--where=shop = 'north' AND id >= 10",
                  "--option=BaseUrl=" + cluster.getApiUrl()));

      assertThat(cluster.readOutputLines())
          .containsExactlyInAnyOrderElementsOf(
              IntStream.range(10, PAGES * PAGE_SIZE)
                  .mapToObj(id -> "{\"id\":" + id + ",\"shop\":\"north\"}")
                  .toList());
      assertThat(log)
          .containsPattern("Finished task .*\\(executor 0\\)")
          .containsPattern("Finished task .*\\(executor 1\\)")
          .doesNotContain("Lost task");
    }
  }

  private static void servePages(Cluster cluster) {
    int total = PAGES * PAGE_SIZE;
    for (int page = 1; page <= PAGES + 1; page++) {
      List<String> rows =
          IntStream.range((page - 1) * PAGE_SIZE, Math.min(page * PAGE_SIZE, total))
              .mapToObj(id -> "{\"id\": " + id + "}")
              .toList();
      cluster
          .getApiClient()
          .register(
              get(urlPathEqualTo("/north/orders"))
                  .withQueryParam("page", equalTo(Integer.toString(page)))
                  .willReturn(okJson("{\"total\": " + total + ", \"data\": " + rows + "}")));
    }
  }
}
