package io.github.sparkrsd.runtime.net.client;

import io.github.sparkrsd.runtime.net.http.Header;
import io.github.sparkrsd.runtime.net.http.Response;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import okhttp3.Cookie;
import okhttp3.HttpUrl;

/** The cookies that the redirects of one call have set (RFC 6265). */
final class RedirectCookies {
  private record CookieKey(String name, String domain, String path) {}

  private final Map<CookieKey, Cookie> cookies = new LinkedHashMap<>();
  private final List<Header> setCookieHeaders = new ArrayList<>();

  void storeCookies(HttpUrl url, Response redirect) {
    for (Header header : redirect.headers()) {
      if (header.name().equalsIgnoreCase("Set-Cookie")) {
        setCookieHeaders.add(header);
        Cookie cookie = Cookie.parse(url, header.value());
        if (cookie != null) {
          cookies.put(new CookieKey(cookie.name(), cookie.domain(), cookie.path()), cookie);
        }
      }
    }
  }

  /** The unexpired cookies whose domain, path and Secure attribute match {@code url}. */
  List<Cookie> getCookies(HttpUrl url) {
    if (cookies.isEmpty()) {
      return List.of();
    }
    long now = System.currentTimeMillis();
    return cookies.values().stream()
        .filter(cookie -> cookie.expiresAt() > now && cookie.matches(url))
        .sorted(Comparator.comparingInt(cookie -> -cookie.path().length()))
        .toList();
  }

  /** Inserts the redirects' Set-Cookie headers first, so that the latest value of a name wins. */
  Response addSetCookieHeaders(Response response) {
    if (setCookieHeaders.isEmpty()) {
      return response;
    }
    List<Header> headers = new ArrayList<>(setCookieHeaders);
    headers.addAll(response.headers());
    return new Response(
        response.status(), response.url(), headers, response.body(), response.wasResent());
  }
}
