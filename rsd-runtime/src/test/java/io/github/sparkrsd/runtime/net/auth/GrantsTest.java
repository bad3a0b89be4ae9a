package io.github.sparkrsd.runtime.net.auth;

import static io.github.sparkrsd.testing.Response.ofJson;
import static io.github.sparkrsd.testing.Response.ofText;
import static org.assertj.core.api.Assertions.assertThat;

import com.auth0.jwt.JWT;
import com.auth0.jwt.algorithms.Algorithm;
import com.auth0.jwt.interfaces.DecodedJWT;
import io.github.sparkrsd.runtime.net.client.TestClient;
import io.github.sparkrsd.testing.MockApi;
import io.github.sparkrsd.testing.NodeServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.interfaces.ECPublicKey;
import java.security.interfaces.RSAPublicKey;
import java.time.Duration;
import java.util.Map;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The grants, against oauth2-mock-server where it knows them. */
@Timeout(60)
class GrantsTest {
  @AutoClose static final NodeServer OAUTH = NodeServer.startOAuth2Server();

  @AutoClose
  final MockApi api =
      new MockApi()
          .onPath(
              "/t",
              request -> ofText(request.getHeader("Authorization").substring("Bearer ".length())));

  @Test
  void supportsClientCredentialsGrant() {
    assertThat(
            requestClaims("AuthScheme=OAuthClient;Scope=orders.read").getClaim("scope").asString())
        .isEqualTo("orders.read");
    assertThat(
            requestClaims(
                    "AuthScheme=OAuth;OAuthGrantType=CLIENT;OAuthPasswordGrantMode=Basic;OAuthParams='aud=a,b,scope=wide'")
                .getAudience())
        .containsExactly("a,b");
  }

  @Test
  void supportsPasswordGrant() {
    assertThat(
            requestClaims("AuthScheme=OAuthPassword;User=a+b@example.com;Password=p&w")
                .getSubject())
        .isEqualTo("a+b@example.com");
  }

  @Test
  void supportsRefreshTokenGrant(@TempDir Path directory) throws IOException {
    Path file = directory.resolve("tokens.json");
    String token =
        requestClaims("InitiateOAuth=REFRESH;OAuthRefreshToken=first;OAuthSettingsLocation=" + file)
            .getToken();
    assertThat(Files.readString(file)).contains(token, "refreshToken").doesNotContain("\"first\"");
  }

  @ParameterizedTest
  @ValueSource(strings = {"RS256", "ES256", "HS256"})
  void supportsJwtBearerGrant(String algorithm) {
    HeldCertificate key =
        (algorithm.equals("RS256")
                ? new HeldCertificate.Builder().rsa2048()
                : new HeldCertificate.Builder())
            .build();
    api.onPath(
        "/token",
        request -> ofJson(Map.of("access_token", TokenServer.parseForm(request).get("assertion"))));
    String assertion =
        new TestClient(
                "AuthScheme",
                "OAuthJWT",
                "OAuthAccessTokenURL",
                api.getUrl("/token"),
                "OAuthJWTEncryption",
                algorithm,
                "OAuthJWTCert",
                key.privateKeyPkcs8Pem(),
                "OAuthJWTEncryptionKey",
                "shared",
                "OAuthJWTIssuer",
                "app",
                "OAuthJWTSubject",
                "me",
                "OAuthJWTPublicKeyId",
                "k1",
                "Scope",
                "read")
            .readBody(api.getUrl("/t"));

    Algorithm verifier =
        switch (algorithm) {
          case "RS256" -> Algorithm.RSA256((RSAPublicKey) key.keyPair().getPublic());
          case "ES256" -> Algorithm.ECDSA256((ECPublicKey) key.keyPair().getPublic());
          default -> Algorithm.HMAC256("shared");
        };
    DecodedJWT jwt =
        JWT.require(verifier)
            .withIssuer("app")
            .withSubject("me")
            .withAudience(api.getUrl("/token"))
            .withClaim("scope", "read")
            .build()
            .verify(assertion);
    assertThat(jwt.getKeyId()).isEqualTo("k1");
    assertThat(Duration.between(jwt.getIssuedAtAsInstant(), jwt.getExpiresAtAsInstant()))
        .hasHours(1);
    assertThat(TokenServer.parseForm(api.getRequests().get(0)))
        .containsEntry("grant_type", "urn:ietf:params:oauth:grant-type:jwt-bearer");
  }

  private DecodedJWT requestClaims(String options) {
    return JWT.decode(
        new TestClient(
                "connectionString",
                options,
                "OAuthAccessTokenURL",
                OAUTH.getUrl("/token"),
                "OAuthClientId",
                "app",
                "OAuthClientSecret",
                "hunter2")
            .readBody(api.getUrl("/t")));
  }
}
