package io.github.sparkrsd.runtime.net.auth;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.sparkrsd.runtime.common.config.Option;
import io.github.sparkrsd.runtime.common.config.ReadOptions;
import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.common.io.Body;
import io.github.sparkrsd.runtime.common.io.Counters;
import io.github.sparkrsd.runtime.common.util.Threads;
import io.github.sparkrsd.runtime.net.client.RetryingHttpClient;
import io.github.sparkrsd.runtime.net.client.Signer;
import io.github.sparkrsd.runtime.net.http.Header;
import io.github.sparkrsd.runtime.net.http.HttpOptions;
import io.github.sparkrsd.runtime.net.http.Idempotency;
import io.github.sparkrsd.runtime.net.http.Request;
import io.github.sparkrsd.runtime.net.http.RequestRedactor;
import io.github.sparkrsd.runtime.net.http.Response;
import io.github.sparkrsd.runtime.net.keystore.KeyFileReader;
import io.github.sparkrsd.runtime.net.ratelimit.LocalRateLimiter;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;
import okhttp3.Credentials;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** Requests tokens from an OAuth token endpoint. */
final class TokenEndpoint {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** A token server that times out a request or is unavailable has not rotated the token. */
  private static final Set<Integer> UNPROCESSED_STATUSES = Set.of(408, 503);

  /** Separate from the pool of API requests, whose threads wait for tokens. */
  private static final Executor EXECUTOR = Threads.createSharedPool("rsd-token");

  /** These options describe the API, not the token server. */
  private static final Map<String, String> CLEARED_API_OPTIONS =
      Map.of(
          ReadOptions.CUSTOM_URL_PARAMS.name(), "",
          HttpOptions.TRUSTED_ORIGINS.name(), "",
          HttpOptions.RETRY_STATUS_CODES.name(), "",
          HttpOptions.RETRY_RESPONSE_PATTERN.name(), "");

  record TokenResponse(AccessToken accessToken, @Nullable String refreshToken) {}

  private final OAuthConfig config;
  private final Settings settings;
  private final KeyFileReader keyFiles;

  TokenEndpoint(OAuthConfig config, KeyFileReader keyFiles) {
    this.config = config;
    this.settings = config.settings().withOverrides(CLEARED_API_OPTIONS);
    this.keyFiles = keyFiles;
  }

  TokenResponse requestGrant() {
    Map<String, String> form = new LinkedHashMap<>();
    switch (config.getGrantType()) {
      case CLIENT -> {
        form.put("grant_type", "client_credentials");
        var unused = settings.getValue(AuthOptions.CLIENT_ID);
      }
      case PASSWORD -> {
        form.put("grant_type", "password");
        form.put("username", settings.getValue(AuthOptions.USER));
        form.put("password", settings.getValue(AuthOptions.PASSWORD));
      }
      case JWT -> {
        form.put("grant_type", "urn:ietf:params:oauth:grant-type:jwt-bearer");
        form.put("assertion", JwtAssertionSigner.signAssertion(config, keyFiles));
      }
      case CODE ->
          throw RsdException.ofFatal(
              "OAuth has no token to start from, and a job cannot open a browser. Set OAuthAccessToken or OAuthRefreshToken,"
                  + " or an AuthScheme that needs neither: OAuthClient, OAuthPassword or OAuthJWT.");
    }
    settings.findValue(AuthOptions.SCOPE).ifPresent(scope -> form.put("scope", scope));
    return postForm(AuthOptions.ACCESS_TOKEN_URL, form, Idempotency.IDEMPOTENT);
  }

  TokenResponse requestRefresh(String refreshToken, Idempotency idempotency) {
    Map<String, String> form = new LinkedHashMap<>();
    form.put("grant_type", "refresh_token");
    form.put("refresh_token", refreshToken);
    return postForm(config.getRefreshUrlOption(), form, idempotency);
  }

  private TokenResponse postForm(
      Option<String> urlOption, Map<String, String> form, Idempotency idempotency) {
    Request request = buildRequest(urlOption, form).withIdempotency(idempotency);
    // Uses its own rate limiter: the API request that needs the token holds a permit of the scan.
    RetryingHttpClient http =
        new RetryingHttpClient(
            new LocalRateLimiter(Settings.NONE),
            unused -> Signer.NONE,
            keyFiles,
            new Counters(),
            EXECUTOR);
    long requestedAt = System.currentTimeMillis();
    try {
      Response response = http.sendRequest(request, UNPROCESSED_STATUSES);
      try (Body unused = response.body()) {
        return parseTokenResponse(request, response, requestedAt);
      }
    } catch (RsdException e) {
      // Not catchable: a script that caught it as an API error would continue with rows missing.
      throw e.withKind(e.isPermanent() ? RsdException.Kind.FATAL : RsdException.Kind.STOPPED)
          .mapDetail(detail -> "The OAuth grant " + form.get("grant_type") + " failed: " + detail);
    }
  }

  private Request buildRequest(Option<String> urlOption, Map<String, String> grant) {
    HttpUrl url = HttpUrl.parse(settings.getValue(urlOption).strip());
    if (url == null) {
      throw RsdException.ofFatal("Option " + urlOption.name() + " is not an http: or https: URL.");
    }
    Map<String, String> form = new LinkedHashMap<>(grant);
    List<Header> headers = new ArrayList<>(List.of(new Header("Accept", "application/json")));
    if (settings.getValue(AuthOptions.CLIENT_MODE) == AuthOptions.ClientMode.BASIC) {
      String secret = settings.findValue(AuthOptions.CLIENT_SECRET).orElse("");
      headers.add(
          new Header(
              "Authorization",
              Credentials.basic(
                  encodeFormValue(settings.getValue(AuthOptions.CLIENT_ID)),
                  encodeFormValue(secret))));
    } else {
      settings.findValue(AuthOptions.CLIENT_ID).ifPresent(id -> form.put("client_id", id));
      settings
          .findValue(AuthOptions.CLIENT_SECRET)
          .ifPresent(secret -> form.put("client_secret", secret));
    }
    form.putAll(config.parsePairs(AuthOptions.PARAMS));
    String body =
        form.entrySet().stream()
            .map(pair -> encodeFormValue(pair.getKey()) + "=" + encodeFormValue(pair.getValue()))
            .collect(Collectors.joining("&"));
    return new Request(
        "POST", url, headers, body, "application/x-www-form-urlencoded", url, Set.of(), settings);
  }

  private static TokenResponse parseTokenResponse(
      Request request, Response response, long requestedAt) {
    response.requireSuccess(request);
    JsonNode json;
    try (InputStream in = response.body().openStream()) {
      json = JSON.readTree(in);
    } catch (IOException e) {
      throw RsdException.ofFatal(
          RequestRedactor.describeRequest(request) + " did not return JSON.");
    }
    String accessToken = json.path("access_token").asText("");
    if (accessToken.isEmpty()) {
      // Only the error is quoted, as other fields may be tokens.
      String error =
          (json.path("error").asText("") + " " + json.path("error_description").asText("")).strip();
      throw RsdException.ofFatal(
          RequestRedactor.describeRequest(request)
              + " returned no access_token"
              + (error.isEmpty() ? "." : ": " + RequestRedactor.redactText(error, request)));
    }
    String refreshToken = json.path("refresh_token").asText("");
    return new TokenResponse(
        AccessToken.of(accessToken, requestedAt, json.path("expires_in").asLong()),
        refreshToken.isEmpty() ? null : refreshToken);
  }

  private static String encodeFormValue(String text) {
    return URLEncoder.encode(text, StandardCharsets.UTF_8);
  }
}
