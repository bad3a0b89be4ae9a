package io.github.sparkrsd.runtime.net.client;

import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.net.http.Header;
import io.github.sparkrsd.runtime.net.http.Request;
import io.github.sparkrsd.runtime.net.http.RequestRedactor;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import okhttp3.Cookie;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.RequestBody;
import okio.BufferedSink;
import org.jspecify.annotations.Nullable;

/** Converts a {@link Request} to an OkHttp request. */
final class OkHttpRequestFactory {
  private static final Pattern TOKEN = Pattern.compile("[\\w!#$%&'*+.^`|~-]+");
  private static final Set<String> METHODS_REQUIRING_BODY =
      Set.of("POST", "PUT", "PATCH", "PROPPATCH", "REPORT");
  private static final Set<String> METHODS_WITHOUT_BODY = Set.of("GET", "HEAD");
  private static final Pattern INVALID_IN_QUERY =
      Pattern.compile("[^\\w.~!$&'()*+,;=:@/?%-]|%(?!\\p{XDigit}{2})");
  private static final Pattern COOKIE_SEPARATOR = Pattern.compile(";\\s*");

  private OkHttpRequestFactory() {}

  static okhttp3.Request buildRequest(Request request, List<Cookie> cookies) {
    Headers.Builder headers = new Headers.Builder();
    if (request.isTrustedOrigin(request.url())) {
      request.headers().forEach(header -> addHeader(headers, header));
    }
    if (!cookies.isEmpty()) {
      addCookies(headers, cookies);
    }
    if (headers.get("User-Agent") == null) {
      headers.set("User-Agent", "spark-rsd");
    }
    // A header copied from a browser offers encodings that we cannot read.
    if (!"identity".equalsIgnoreCase(headers.get("Accept-Encoding"))) {
      headers.set("Accept-Encoding", "gzip");
    }
    String method = request.method().toUpperCase(Locale.ROOT);
    if (!TOKEN.matcher(method).matches()) {
      throw RsdException.ofScript("The request's method is not one word, such as GET or POST.");
    }
    RequestBody body = createBody(method, request, headers);
    return new okhttp3.Request.Builder()
        .url(escapeQuery(request.url()))
        .headers(headers.build())
        .method(method, body)
        .build();
  }

  /** OkHttp leaves characters such as | and [ in a query, which strict servers reject. */
  private static HttpUrl escapeQuery(HttpUrl url) {
    Matcher invalid = INVALID_IN_QUERY.matcher(Objects.requireNonNullElse(url.encodedQuery(), ""));
    if (!invalid.find()) {
      return url;
    }
    String query = invalid.replaceAll(match -> "%%%02X".formatted((int) match.group().charAt(0)));
    return url.newBuilder().encodedQuery(query).build();
  }

  /** A cookie from a redirect replaces the script's cookie of the same name. */
  private static void addCookies(Headers.Builder headers, List<Cookie> cookies) {
    Stream<String> retained =
        headers.build().values("Cookie").stream()
            .flatMap(COOKIE_SEPARATOR::splitAsStream)
            .filter(
                pair -> cookies.stream().noneMatch(cookie -> pair.startsWith(cookie.name() + "=")));
    String value =
        Stream.concat(
                retained, cookies.stream().map(cookie -> cookie.name() + "=" + cookie.value()))
            .collect(Collectors.joining("; "));
    addHeader(headers.removeAll("Cookie"), new Header("Cookie", value));
  }

  static void addHeader(Headers.Builder headers, Header header) {
    String name = header.name().strip();
    if (!TOKEN.matcher(name).matches()) {
      // The name is not quoted: it may be a misplaced secret value.
      throw RsdException.ofScript(
          "A header's name is empty or holds a character that names may not, such as a space or a colon.");
    }
    if (header.value().chars().anyMatch(c -> (c < ' ' && c != '\t') || c == 0x7f)) {
      throw RsdException.ofScript(
          "The value of header "
              + name
              + " holds a line break or another control character, so it cannot be sent.");
    }
    headers.addUnsafeNonAscii(name, header.value());
  }

  private static @Nullable RequestBody createBody(
      String method, Request request, Headers.Builder headers) {
    String text = request.body() == null ? "" : request.body();
    if (text.isEmpty() && !METHODS_REQUIRING_BODY.contains(method)) {
      return null;
    }
    if (METHODS_WITHOUT_BODY.contains(method)) {
      throw RsdException.ofScript(
          RequestRedactor.describeRequest(request)
              + " has a body, which "
              + method
              + " cannot carry. Set Method to POST.");
    }
    if (request.contentType() != null && headers.get("Content-Type") == null) {
      addHeader(headers, new Header("Content-Type", request.contentType()));
    }
    String declared = headers.get("Content-Type");
    MediaType type = declared == null ? null : MediaType.parse(declared);
    Charset charset = type == null ? null : type.charset();
    return new ByteArrayRequestBody(
        text.getBytes(charset == null ? StandardCharsets.UTF_8 : charset));
  }

  /** Has no media type, so that OkHttp sends the Content-Type header unchanged. */
  private static final class ByteArrayRequestBody extends RequestBody {
    private final byte[] bytes;

    ByteArrayRequestBody(byte[] bytes) {
      this.bytes = bytes;
    }

    @Override
    public @Nullable MediaType contentType() {
      return null;
    }

    @Override
    public long contentLength() {
      return bytes.length;
    }

    @Override
    public void writeTo(BufferedSink sink) throws IOException {
      sink.write(bytes);
    }
  }
}
