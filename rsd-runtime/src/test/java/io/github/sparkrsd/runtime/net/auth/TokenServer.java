package io.github.sparkrsd.runtime.net.auth;

import static io.github.sparkrsd.testing.Response.ofJson;
import static io.github.sparkrsd.testing.Response.ofText;

import io.github.sparkrsd.runtime.net.client.TestClient;
import io.github.sparkrsd.testing.MockApi;
import io.github.sparkrsd.testing.Request;
import io.github.sparkrsd.testing.Response;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import okhttp3.HttpUrl;

/** An API whose access tokens expire after some uses, and whose refresh tokens work once. */
final class TokenServer implements AutoCloseable {
  final MockApi api =
      new MockApi().onPath("/token", this::grantToken).onPath("/t", this::serveResource);
  int usesPerToken = Integer.MAX_VALUE;
  int lifetimeSeconds = 3600;

  /** Tokens outlive a test in the JVM, and a port may come up again. */
  private String clientId = UUID.randomUUID().toString();

  private int issued;
  private int usesLeft;

  static Map<String, String> parseForm(Request request) {
    HttpUrl fields = HttpUrl.get("http://form/?" + request.body());
    return fields.queryParameterNames().stream()
        .collect(Collectors.toMap(name -> name, fields::queryParameter));
  }

  void expectClient(String id) {
    clientId = id;
  }

  /** A new job; without further options it refreshes from the first token. */
  TestClient createJob(String... options) {
    Stream<String> defaults =
        Stream.of(
            "OAuthAccessTokenURL",
            api.getUrl("/token"),
            "OAuthClientId",
            clientId,
            "OAuthClientSecret",
            "client-hunter2",
            "OAuthRefreshToken",
            "refresh-0");
    return new TestClient(Stream.concat(defaults, Stream.of(options)).toArray(String[]::new));
  }

  /** Each grant so far: its refresh token, or else its type. */
  List<String> getGrants() {
    return api.getRequests().stream()
        .filter(request -> request.getPath().equals("/token"))
        .map(TokenServer::parseForm)
        .map(form -> form.getOrDefault("refresh_token", form.get("grant_type")))
        .toList();
  }

  synchronized void revokeAccess() {
    usesLeft = 0;
  }

  synchronized Response grantToken(Request request) {
    String presented = parseForm(request).get("refresh_token");
    if (presented != null && !presented.equals("refresh-" + issued)) {
      return ofJson(Map.of("error", "invalid_grant", "you_sent", request.body())).withStatus(400);
    }
    issued++;
    usesLeft = usesPerToken;
    return ofJson(
        Map.of(
            "access_token",
            "access-" + issued,
            "refresh_token",
            "refresh-" + issued,
            "expires_in",
            lifetimeSeconds));
  }

  private synchronized Response serveResource(Request request) {
    boolean valid =
        ("Bearer access-" + issued).equals(request.getHeader("Authorization")) && usesLeft-- > 0;
    return valid
        ? ofText("access-" + issued)
        : ofText("bad " + request.getHeader("Authorization")).withStatus(401);
  }

  @Override
  public void close() {
    api.close();
  }
}
