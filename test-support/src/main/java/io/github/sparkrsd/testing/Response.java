package io.github.sparkrsd.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Map;

/** A response of {@link MockApi}. Immutable, so it can be reused for many requests. */
public final class Response {
  private static final ObjectMapper JSON = new ObjectMapper();

  private enum Truncation {
    COMPLETE,
    HALF_BODY,
    NO_RESPONSE
  }

  private final int status;
  private final Map<String, String> headers;
  private final byte[] body;
  private final Truncation truncation;

  private Response(int status, Map<String, String> headers, byte[] body, Truncation truncation) {
    this.status = status;
    this.headers = headers;
    this.body = body;
    this.truncation = truncation;
  }

  public static Response ofBytes(String contentType, byte[] body) {
    return new Response(200, Map.of("Content-Type", contentType), body, Truncation.COMPLETE);
  }

  /** A string is sent as it is; lists, maps and records are written as JSON. */
  public static Response ofJson(Object value) {
    try {
      String text = value instanceof String string ? string : JSON.writeValueAsString(value);
      return ofBytes("application/json", text.getBytes(UTF_8));
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Response ofXml(String body) {
    return ofBytes("application/xml", body.getBytes(UTF_8));
  }

  public static Response ofCsv(String body) {
    return ofBytes("text/csv", body.getBytes(UTF_8));
  }

  public static Response ofText(String body) {
    return ofBytes("text/plain; charset=utf-8", body.getBytes(UTF_8));
  }

  public static Response ofStatus(int code) {
    return ofText("").withStatus(code);
  }

  /** Closes the connection without a response. */
  public static Response dropConnection() {
    return new Response(200, Map.of(), new byte[0], Truncation.NO_RESPONSE);
  }

  public Response withStatus(int code) {
    return new Response(code, headers, body, truncation);
  }

  public Response withHeader(String name, Object value) {
    Map<String, String> newHeaders = new LinkedHashMap<>(headers);
    newHeaders.put(name, value.toString());
    return new Response(status, newHeaders, body, truncation);
  }

  /** Sends the full Content-Length and half of the body, then closes the connection. */
  public Response withTruncatedBody() {
    return new Response(status, headers, body, Truncation.HALF_BODY);
  }

  // The JDK's server closes the connection when a handler throws.
  void sendTo(HttpExchange exchange) throws IOException {
    if (truncation == Truncation.NO_RESPONSE) {
      throw new IOException("simulated connection drop");
    }
    headers.forEach(exchange.getResponseHeaders()::set);
    exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
    if (truncation == Truncation.HALF_BODY) {
      exchange.getResponseBody().write(body, 0, body.length / 2);
      exchange.getResponseBody().flush();
      throw new IOException("simulated truncation");
    }
    if (body.length > 0) {
      exchange.getResponseBody().write(body);
    }
    exchange.close();
  }
}
