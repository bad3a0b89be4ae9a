package io.github.sparkrsd.runtime.language;

import io.github.sparkrsd.testing.MockApi;
import io.github.sparkrsd.testing.Request;
import io.github.sparkrsd.testing.Response;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Serves the responses that a case lists. */
final class CaseServer implements AutoCloseable {
  private static final String PETS =
      "/pets [{\"id\":1,\"name\":\"ant\"},{\"id\":2,\"name\":\"bee\"},{\"id\":3,\"name\":\"cat\"}]";
  private static final Pattern SERVE =
      Pattern.compile(
          "(?<path>[^? ]+)\\??(?<query>\\S*)(?: (?<status>\\d{3}))?(?<headers>(?: \\+\\S+)*) ?(?<body>.*)",
          Pattern.DOTALL);

  private final MockApi api = new MockApi();
  private volatile List<String> responses = List.of();

  CaseServer() {
    for (int depth = 1; depth <= 4; depth++) {
      api.onPath("/*".repeat(depth), this::handleRequest);
    }
  }

  /** Serves the responses of a case, and returns the case with the server's URL substituted. */
  Case serveCase(Case testCase) {
    Case served = testCase.withApiUrl(api.getUrl());
    responses = Stream.concat(served.getDirectives("@serve").stream(), Stream.of(PETS)).toList();
    api.clearRequests();
    return served;
  }

  String getPetsUri() {
    return api.getUrl("/pets");
  }

  List<Request> getRequests() {
    return api.getRequests();
  }

  private Response handleRequest(Request request) {
    for (String line : responses) {
      Matcher directive = SERVE.matcher(line);
      if (directive.matches() && matchesRequest(directive, request)) {
        return buildResponse(directive);
      }
    }
    return Response.ofText("The case does not serve " + request).withStatus(404);
  }

  private static boolean matchesRequest(Matcher directive, Request request) {
    List<String> actualParameters =
        request.getParams().entrySet().stream().map(Object::toString).toList();
    String query = directive.group("query");
    return directive.group("path").equals(request.uri().getRawPath())
        && (query.isEmpty() || actualParameters.containsAll(List.of(query.split("&", -1))));
  }

  private static Response buildResponse(Matcher directive) {
    String body = directive.group("body");
    Response response = body.startsWith("<") ? Response.ofXml(body) : Response.ofJson(body);
    for (String header : directive.group("headers").split(" \\+", -1)) {
      String[] parts = header.split(":", 2);
      response = header.isEmpty() ? response : response.withHeader(parts[0], parts[1]);
    }
    String status = directive.group("status");
    return status == null ? response : response.withStatus(Integer.parseInt(status));
  }

  @Override
  public void close() {
    api.close();
  }
}
