package io.github.sparkrsd.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.net.URI;
import java.net.URLDecoder;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A request that {@link MockApi} received. Its {@code uri} is the path and query as sent. */
public record Request(String method, URI uri, Headers headers, String body, long arrivalNanos) {
  static Request of(HttpExchange exchange) throws IOException {
    return new Request(
        exchange.getRequestMethod(),
        exchange.getRequestURI(),
        exchange.getRequestHeaders(),
        new String(exchange.getRequestBody().readAllBytes(), UTF_8),
        System.nanoTime());
  }

  public String getPath() {
    return uri.getPath();
  }

  /** The decoded path segments: "users" and "7" for {@code /users/7}. */
  public List<String> getPathSegments() {
    return Arrays.stream(uri.getRawPath().substring(1).split("/", -1))
        .map(segment -> URLDecoder.decode(segment.replace("+", "%2B"), UTF_8))
        .toList();
  }

  /** The decoded query parameters. The values of a repeated name are joined by commas. */
  public Map<String, String> getParams() {
    Map<String, String> params = new LinkedHashMap<>();
    if (uri.getRawQuery() != null) {
      for (String pair : uri.getRawQuery().split("&", -1)) {
        String[] parts = pair.split("=", 2);
        String value = parts.length == 2 ? URLDecoder.decode(parts[1], UTF_8) : "";
        params.merge(URLDecoder.decode(parts[0], UTF_8), value, (a, b) -> a + "," + b);
      }
    }
    return params;
  }

  public @Nullable String getParam(String name) {
    return getParams().get(name);
  }

  public int getIntParam(String name, int defaultValue) {
    String value = getParam(name);
    return value == null ? defaultValue : Integer.parseInt(value);
  }

  public @Nullable String getHeader(String name) {
    return headers.getFirst(name);
  }

  @Override
  public String toString() {
    return method + " " + uri;
  }
}
