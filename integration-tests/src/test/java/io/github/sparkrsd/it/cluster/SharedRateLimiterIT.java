package io.github.sparkrsd.it.cluster;

import static io.github.sparkrsd.testing.Response.ofJson;
import static io.github.sparkrsd.testing.Response.ofStatus;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sparkrsd.it.support.SparkTestBase;
import io.github.sparkrsd.testing.Request;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag(SparkTestBase.CLUSTER)
class SharedRateLimiterIT extends SparkTestBase {
  @Test
  void tasksReachButDoNotExceedMaxConcurrency() {
    api.withLatency(Duration.ofMillis(20)).onPath("/t", Pages::servePage);
    assertThat(collectRows(loadScript(Pages.createScript(api, 200), "maxConcurrency", "5")))
        .isEqualTo(Pages.getExpectedIds(200));
    assertThat(api.getPeakConcurrency()).isEqualTo(5);
  }

  @Test
  void scansOfAUnionShareMaxConcurrency() {
    api.withLatency(Duration.ofMillis(20)).onPath("/t", Pages::servePage);
    Dataset<Row> table =
        loadScript(Pages.createScript(api, 100), "maxConcurrency", "4", "numPartitions", "1");
    assertThat(table.union(table).count()).isEqualTo(2L * Pages.getExpectedIds(100).size());
    assertThat(api.getPeakConcurrency()).isEqualTo(4);
  }

  @Test
  void oneTaskReachesMaxConcurrency() {
    api.withLatency(Duration.ofMillis(50)).onPath("/t", Pages::servePage);
    assertThat(
            collectRows(
                loadScript(
                    Pages.createScript(api, 150), "maxConcurrency", "12", "numPartitions", "1")))
        .isEqualTo(Pages.getExpectedIds(150));
    assertThat(api.getPeakConcurrency()).isEqualTo(12);
  }

  @Test
  void tasksShareRequestsPerSecond() {
    api.onPath("/t", Pages::servePage);
    long start = System.nanoTime();
    assertThat(collectRows(loadScript(Pages.createScript(api, 60), "requestsPerSecond", "50")))
        .isEqualTo(Pages.getExpectedIds(60));

    List<Long> arrivals = api.getRequests().stream().map(Request::arrivalNanos).sorted().toList();
    for (int i = 0; i < arrivals.size(); i++) {
      assertThat(Duration.ofNanos(arrivals.get(i) - start))
          .isGreaterThanOrEqualTo(Duration.ofMillis(20L * i));
    }
  }

  @Test
  void status429ReducesConcurrencyOfAllTasks() {
    Semaphore slots = new Semaphore(2);
    api.onPath(
        "/t",
        request -> {
          if (!slots.tryAcquire()) {
            return ofStatus(429);
          }
          Thread.sleep(5);
          slots.release();
          return Pages.servePage(request);
        });
    assertThat(collectRows(loadScript(Pages.createScript(api, 200))))
        .isEqualTo(Pages.getExpectedIds(200));
    assertThat(api.getRequests()).hasSizeLessThanOrEqualTo(200 + 20 + 32);
  }

  @Test
  void tasksAndLaterActionsShareOneToken() {
    api.onPath("/token", ofJson(Map.of("access_token", "granted", "expires_in", 3600)));
    api.onPath(
        "/t",
        request ->
            "Bearer granted".equals(request.getHeader("Authorization"))
                ? Pages.servePage(request)
                : ofStatus(401));
    Dataset<Row> table =
        loadScript(
            Pages.createScript(api, 40),
            "AuthScheme",
            "OAuthClient",
            "OAuthClientId",
            UUID.randomUUID().toString(),
            "OAuthAccessTokenURL",
            api.getUrl("/token"));

    assertThat(collectRows(table)).isEqualTo(Pages.getExpectedIds(40));
    assertThat(table.count()).isEqualTo(40);
    assertThat(api.getRequests())
        .filteredOn(request -> request.getPath().equals("/token"))
        .hasSize(1);
  }

  @Test
  void driverSignsJwtAndStoresTokensThroughHadoop() {
    api.onPath("/token", ofJson(Map.of("access_token", "granted", "refresh_token", "second")));
    api.onPath("/t", Pages::servePage);
    Path file = directory.resolve("state/tokens.json");
    Dataset<Row> table =
        loadScript(
            Pages.createScript(api, 4),
            "AuthScheme",
            "OAuthJWT",
            "OAuthJWTEncryption",
            "HS256",
            "OAuthJWTEncryptionKey",
            "shared",
            "OAuthJWTIssuer",
            "app",
            "OAuthAccessTokenURL",
            api.getUrl("/token"),
            "OAuthSettingsLocation",
            file.toUri().toString());

    assertThat(collectRows(table)).isEqualTo(Pages.getExpectedIds(4));
    assertThat(file).content().contains("second");
  }
}
