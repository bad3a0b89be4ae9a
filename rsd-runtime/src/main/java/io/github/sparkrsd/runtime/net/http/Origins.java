package io.github.sparkrsd.runtime.net.http;

import io.github.sparkrsd.runtime.common.config.Settings;
import java.util.List;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;

/** Decides which origins may receive credentials. */
public final class Origins {
  /** A setting of a request whose credentials were withheld because of its origin. */
  public static final String UNTRUSTED_MARKER = "(untrusted origin)";

  private static final Pattern SEPARATOR = Pattern.compile("[,;\\s]+");

  private Origins() {}

  /** Whether {@code url} matches {@code origin} or an origin in {@code trustedOrigins}. */
  public static boolean isTrusted(HttpUrl origin, HttpUrl url, Settings settings) {
    return isSameOrUpgraded(origin, url)
        || settings.findValue(HttpOptions.TRUSTED_ORIGINS).orElse(List.of()).stream()
            .anyMatch(trusted -> isSameOrUpgraded(trusted, url));
  }

  /**
   * Whether {@code url} has the scheme, host and port of {@code origin}, or is https on the host of
   * an http {@code origin}.
   */
  public static boolean isSameOrUpgraded(HttpUrl origin, HttpUrl url) {
    return url.host().equals(origin.host())
        && (url.isHttps() == origin.isHttps() ? url.port() == origin.port() : url.isHttps());
  }

  static List<HttpUrl> parseList(String text) {
    return SEPARATOR
        .splitAsStream(text)
        .filter(entry -> !entry.isEmpty())
        .map(Origins::parseOrigin)
        .toList();
  }

  private static HttpUrl parseOrigin(String text) {
    HttpUrl url = HttpUrl.parse(text.contains("://") ? text : "https://" + text);
    // A path would suggest a narrower trust than the whole origin, and a wildcard a wider one.
    if (url == null || url.host().contains("*") || !url.encodedPath().equals("/")) {
      throw new IllegalArgumentException(
          "expected origins such as https://eu.example.com:8443, without a path or a wildcard, separated by commas.");
    }
    return url;
  }
}
