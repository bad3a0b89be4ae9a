package io.github.sparkrsd.it.connector;

import io.github.sparkrsd.testing.MockApi;
import io.github.sparkrsd.testing.Response;
import io.github.sparkrsd.testing.Rows;
import io.github.sparkrsd.testing.Rsd;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Endpoints that several tests share, each with the script that reads it. */
final class Shop {
  static final String BOUNDS = "from:>=,>;to:<=,<";

  /** A row of {@link #serveEvents}. */
  record Event(long id, String at) {}

  private Shop() {}

  /** The ids 1 to {@code count}. */
  static Rsd servePosts(MockApi api, int count) {
    api.onPath("/posts", Response.ofJson(Rows.createNumbered(count)));
    return Rsd.ofColumns("id:integer")
        .withAttribute("URI", api.getUrl("/posts"))
        .withAttribute("JSONPath", "$.");
  }

  /** Post n has the comments 10n and up, n % 3 of them. The input is text and has a default. */
  static Rsd serveComments(MockApi api) {
    api.onPath(
        "/posts/*/comments",
        request -> {
          int post = Integer.parseInt(request.getPathSegments().get(1));
          return Response.ofJson(
              IntStream.range(0, post % 3).mapToObj(k -> Map.of("id", post * 10 + k)).toList());
        });
    return Rsd.ofColumns("id:integer")
        .withInfo(
            "<input name=\"post\" xs:type=\"string\" other:filter=\"{post}\" default=\"101\"/>")
        .withAttribute("URI", api.getUrl("/posts/{post}/comments"))
        .withAttribute("JSONPath", "$.");
  }

  static List<String> getRequestedPostIds(MockApi api) {
    return api.getRequests().stream()
        .filter(request -> request.getPath().endsWith("/comments"))
        .map(request -> request.getPathSegments().get(1))
        .sorted()
        .toList();
  }

  /** One event every six hours from the start of 2024. */
  static List<Event> createSixHourlyEvents(int count) {
    Instant start = Instant.parse("2024-01-01T00:00:00Z");
    return IntStream.range(0, count)
        .mapToObj(i -> new Event(i, start.plus(6L * i, ChronoUnit.HOURS).toString()))
        .toList();
  }

  /** The server filters by whole days in UTC, both ends included. */
  static Rsd serveEvents(MockApi api, List<Event> events) {
    api.onPath(
        "/events",
        request ->
            Response.ofJson(
                events.stream()
                    .filter(
                        event ->
                            event.at().substring(0, 10).compareTo(request.getParam("from")) >= 0)
                    .filter(
                        event -> event.at().substring(0, 10).compareTo(request.getParam("to")) <= 0)
                    .toList()));
    return Rsd.ofColumns("id:integer")
        .withInfo(
            "<attr name=\"at\" xs:type=\"datetime\" other:xPath=\"at\" other:filter=\""
                + BOUNDS
                + "\"/>")
        .withInput("from", "date", "2024-01-01")
        .withInput("to", "date", "2024-01-02")
        .withAttribute("URI", api.getUrl("/events?from=[_input.from]&to=[_input.to]"))
        .withAttribute("JSONPath", "$.");
  }

  static List<String> createIdRange(int from, int to) {
    return IntStream.range(from, to).mapToObj(String::valueOf).toList();
  }
}
