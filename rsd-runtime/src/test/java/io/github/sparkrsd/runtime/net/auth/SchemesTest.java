package io.github.sparkrsd.runtime.net.auth;

import static io.github.sparkrsd.testing.Response.ofStatus;
import static io.github.sparkrsd.testing.Response.ofText;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sparkrsd.runtime.net.client.TestClient;
import io.github.sparkrsd.runtime.net.http.Header;
import io.github.sparkrsd.testing.MockApi;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import okio.ByteString;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class SchemesTest {
  @AutoClose
  final MockApi api =
      new MockApi()
          .onPath("/t", request -> ofText(String.valueOf(request.getHeader("Authorization"))));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      AuthScheme=BASIC;User=ø;Password=p:w                       | Basic w7g6cDp3
      AuthScheme=Basic;User=key                                  | Basic a2V5Og==
      User=me;Password=pw                                        | null
      OAuthAccessToken=abc                                       | Bearer abc
      OAuthAccessToken=Bearer abc                                | Bearer abc
      AuthScheme=OAuth;InitiateOAuth=OFF;OAuthAccessToken=abc    | Bearer abc
      AuthScheme=OAuth;OAuthAccessToken=abc;AuthorizationHeaderPrefix=Token | Token abc
      AuthScheme=None;OAuthAccessToken=abc                       | null
      AuthScheme=APIKey;APIKey=abc                               | null
      """)
  void optionsBecomeAHeader(String options, String header) {
    assertThat(new TestClient("connectionString", options).readBody(api.getUrl("/t")))
        .isEqualTo(header);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      AuthScheme=NTLM                          | 'NTLM'
      AuthScheme=Basic                         | User and Password
      AuthScheme=SSL                           | SSLClientCert
      AuthScheme=OAuth                         | OAuthRefreshToken
      AuthScheme=OAuth;OAuthVersion=1.0        | OAuthVersion 1.0
      AuthScheme=OAuthClient;OAuthClientId=id  | OAuthAccessTokenURL
      """)
  void reportsMissingOptionBeforeAnyRequest(String options, String message) {
    assertThat(new TestClient("connectionString", options).expectFailure(api.getUrl("/t")))
        .hasMessageContaining(message);
    assertThat(api.getRequests()).isEmpty();
  }

  @Test
  void usesScriptHeaderOrUrlUserInfo() {
    TestClient caller = new TestClient("OAuthAccessToken", "abc");
    assertThat(
            caller.readBody(
                caller.createGet(api.getUrl("/t"), new Header("authorization", "Own 1"))))
        .isEqualTo("Own 1");
    assertThat(new TestClient().readBody(api.getUrl("/t").replace("//", "//me:pw@")))
        .isEqualTo("Basic bWU6cHc=");
  }

  @Test
  void redactsEchoedBasicHeader() {
    api.onPath(
        "/t", request -> ofText("no: " + request.getHeader("Authorization")).withStatus(401));
    assertThat(
            new TestClient("AuthScheme", "Basic", "User", "me", "Password", "hunter2")
                .expectFailure(api.getUrl("/t")))
        .hasMessageContaining("no: Basic ***");
    assertThat(api.getRequests()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"MD5", "SHA-256"})
  void digestNeedsOneChallengePerNonce(String algorithm) {
    AtomicReference<String> nonce = new AtomicReference<>("first");
    serveDigest(algorithm, nonce);
    TestClient caller = new TestClient("AuthScheme", "Digest", "User", "me", "Password", "right");

    assertThat(
            List.of(
                caller.readBody(api.getUrl("/d?page=1")), caller.readBody(api.getUrl("/d?page=2"))))
        .containsOnly("ok");
    assertThat(api.getRequests()).hasSize(3);
    nonce.set("second");
    assertThat(caller.readConcurrently(api.getUrl("/d?page=3"), 50)).containsOnly("ok");
  }

  @Test
  void aWrongDigestPasswordIsTriedOnce() {
    serveDigest("MD5", new AtomicReference<>("first"));
    assertThat(
            new TestClient("AuthScheme", "Digest", "User", "me", "Password", "wrong")
                .expectFailure(api.getUrl("/d")))
        .hasMessageContaining("401");
    assertThat(api.getRequests()).hasSize(2);
  }

  private void serveDigest(String algorithm, AtomicReference<String> nonce) {
    UnaryOperator<String> hash =
        value ->
            (algorithm.equals("MD5")
                    ? ByteString.encodeUtf8(value).md5()
                    : ByteString.encodeUtf8(value).sha256())
                .hex();
    api.onPath(
        "/d",
        request -> {
          Map<String, String> sent =
              Pattern.compile("(\\w+)=\"?([^\",]*)")
                  .matcher(String.valueOf(request.getHeader("Authorization")))
                  .results()
                  .collect(Collectors.toMap(field -> field.group(1), field -> field.group(2)));
          String expected =
              hash.apply(
                  String.join(
                      ":",
                      hash.apply("me:api:right"),
                      nonce.get(),
                      sent.get("nc"),
                      sent.get("cnonce"),
                      "auth",
                      hash.apply("GET:" + request.uri())));
          return expected.equals(sent.get("response"))
              ? ofText("ok")
              : ofStatus(401)
                  .withHeader(
                      "WWW-Authenticate",
                      "Digest realm=\"api\", qop=\"auth\", algorithm=%s, nonce=\"%s\""
                          .formatted(algorithm, nonce));
        });
  }
}
