package io.github.sparkrsd.runtime.net.auth;

import static io.github.sparkrsd.testing.Response.dropConnection;
import static io.github.sparkrsd.testing.Response.ofStatus;
import static io.github.sparkrsd.testing.Response.ofText;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.sparkrsd.runtime.common.io.Counters;
import io.github.sparkrsd.runtime.net.client.TestClient;
import io.github.sparkrsd.testing.MockApi;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class RenewalTest {
  @AutoClose final TokenServer server = new TokenServer();
  final String url = server.api.getUrl("/t");

  @Test
  void oneGrantServesAllThreadsAndLaterJobs() {
    assertThat(server.createJob().readConcurrently(url, 40)).containsOnly("access-1");
    assertThat(server.createJob().readBody(url)).isEqualTo("access-1");
    assertThat(server.getGrants()).containsExactly("refresh-0");
  }

  @Test
  void renewsExpiredTokenOncePerExpiry() {
    server.usesPerToken = 100;
    server.api.withLatency(Duration.ofMillis(5));
    assertThat(server.createJob().readConcurrently(url, 350)).hasSize(350);
    assertThat(server.getGrants())
        .containsExactly("refresh-0", "refresh-1", "refresh-2", "refresh-3");
  }

  @Test
  void renewsTokenBeforeExpiry() throws InterruptedException {
    server.lifetimeSeconds = 1;
    TestClient job = server.createJob();
    await("a new token is sent")
        .atMost(Duration.ofSeconds(30))
        .until(() -> job.readBody(url).equals("access-2"));
    assertThat(job.counters.getValue(Counters.Counter.RETRIES)).isZero();
  }

  @Test
  void usesSuppliedTokenUntilExpiry() {
    server.api.onPath("/echo", request -> ofText(request.getHeader("Authorization")));
    String now = String.valueOf(System.currentTimeMillis());
    assertThat(
            server
                .createJob(
                    "OAuthAccessToken",
                    "given",
                    "OAuthExpiresIn",
                    "600",
                    "OAuthTokenTimestamp",
                    now)
                .readBody(server.api.getUrl("/echo")))
        .isEqualTo("Bearer given");
    assertThat(
            server
                .createJob(
                    "OAuthAccessToken", "old", "OAuthExpiresIn", "600", "OAuthTokenTimestamp", "1")
                .readBody(url))
        .isEqualTo("access-1");
  }

  @Test
  void otherOptionsWithRotatedTokenUseItsReplacement() {
    server.createJob("Scope", "a").readBody(url);
    server.createJob("Scope", "b").readBody(url);
    assertThat(server.getGrants()).containsExactly("refresh-0", "refresh-1");
  }

  @Test
  void rejectedGrantIsTriedOncePerJobAndRedacted() {
    TestClient job = server.createJob("OAuthRefreshToken", "stale-hunter2");
    assertThatThrownBy(() -> job.readConcurrently(url, 30))
        .hasMessageContaining("invalid_grant")
        .hasMessageNotContaining("hunter2");
    assertThat(job.expectFailure(url).isCatchable()).isFalse();
    assertThat(server.getGrants()).hasSize(1);

    server.createJob("OAuthRefreshToken", "stale-hunter2").expectFailure(url);
    assertThat(server.getGrants()).hasSize(2);
  }

  @Test
  void persistent401CausesOneRenewal() {
    server.usesPerToken = 0;
    assertThat(server.createJob().expectFailure(url))
        .hasMessageContainingAll("401", "bad Bearer ***");
    assertThat(server.getGrants()).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"drop", "502"})
  void doesNotResendPossiblyRotatedRefreshToken(String fault) {
    TestClient job = server.createJob();
    job.readBody(url);
    server.revokeAccess();
    server.api.onPath("/token", fault.equals("drop") ? dropConnection() : ofStatus(502));

    assertThat(job.expectFailure(url)).hasMessageContaining("not safe");
    job.expectFailure(url);
    assertThat(server.getGrants()).containsExactly("refresh-0", "refresh-1");
  }

  @Test
  void retriesUnavailableTokenServer() {
    server.api.onPath(
        "/token",
        request -> server.getGrants().size() == 1 ? ofStatus(503) : server.grantToken(request));
    assertThat(server.createJob().readBody(url)).isEqualTo("access-1");
  }

  @Test
  void repeatsPasswordGrantWhenRefreshTokenIsRejected() {
    server
        .createJob(
            "AuthScheme",
            "OAuthPassword",
            "User",
            "me",
            "Password",
            "pw",
            "OAuthRefreshToken",
            "stale")
        .readBody(url);
    assertThat(server.getGrants()).containsExactly("stale", "password");
  }

  @Test
  void theClientSecretIsNotRedirectedElsewhere() {
    try (MockApi other = new MockApi()) {
      server.api.onPath("/token", ofStatus(307).withHeader("Location", other.getUrl("/token")));
      assertThat(server.createJob().expectFailure(url)).hasMessageContaining("another origin");
      assertThat(other.getRequests()).isEmpty();
    }
  }

  @Test
  void renewsAgainAfterTwoTokensExpire() {
    TestClient waiting = server.createJob();
    waiting.readBody(url);
    server.revokeAccess();
    server.createJob().readBody(url);
    server.revokeAccess();

    assertThat(waiting.readBody(url)).isEqualTo("access-3");
  }
}
