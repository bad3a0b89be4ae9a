package io.github.sparkrsd.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import io.github.sparkrsd.testing.MockApi.Handler;
import io.github.sparkrsd.testing.Response;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SampleTest extends CliTestBase {
  private static final int TOTAL = 25;

  /** Ten rows from offset {@code from}, plus {@code field}, which is null on the last page. */
  private static Response createPage(int from, String field, IntFunction<Object> next) {
    Map<String, Object> body = new HashMap<>();
    body.put(
        "data",
        IntStream.range(Math.max(0, from), Math.min(TOTAL, from + 10))
            .mapToObj(id -> Map.of("id", id))
            .toList());
    body.put(field, from + 10 < TOTAL ? next.apply(from + 10) : null);
    return Response.ofJson(body);
  }

  private static Response createPage(int from) {
    return createPage(from, "status", next -> "ok");
  }

  private static Handler createCursorHandler(String parameter, String field) {
    return r ->
        createPage(
            Integer.parseInt(r.getParams().getOrDefault(parameter, "c0").substring(1)),
            field,
            offset -> "c" + offset);
  }

  static Stream<Named<Handler>> listPagingStyles() {
    return Stream.of(
        named("link", r -> createPage(r.getIntParam("at", 0), "next", offset -> "/t?at=" + offset)),
        named(
            "nested link",
            r ->
                createPage(
                    r.getIntParam("at", 0),
                    "_links",
                    offset -> Map.of("next", Map.of("href", "?at=" + offset)))),
        named(
            "header",
            r ->
                r.getIntParam("at", 0) < 20
                    ? createPage(r.getIntParam("at", 0))
                        .withHeader(
                            "Link", "</t?at=" + (r.getIntParam("at", 0) + 10) + ">; rel=next")
                    : createPage(20)),
        named(
            "list of links",
            r ->
                createPage(
                    r.getIntParam("at", 0),
                    "links",
                    offset ->
                        List.of(
                            Map.of("rel", "self", "href", "/t"),
                            Map.of("rel", "first", "href", "/t"),
                            Map.of("rel", "next", "href", "/t?at=" + offset)))),
        named(
            "last key",
            r -> createPage(r.getIntParam("starting_after", -1) + 1, "has_more", offset -> true)),
        named("continue", createCursorHandler("continue", "continue")),
        named("cursor", createCursorHandler("cursor", "next_cursor")),
        named(
            "numeric cursor",
            r ->
                createPage(
                    r.getIntParam("after", 0),
                    "paging",
                    offset -> Map.of("next", Map.of("after", offset)))),
        named("cursor called offset", createCursorHandler("offset", "offset")),
        named("pages from 1", r -> createPage(r.getIntParam("page", 1) * 10 - 10)),
        named("pages from 0", r -> createPage(r.getIntParam("page", 0) * 10)),
        named(
            "echoed name",
            r -> createPage(r.getIntParam("pageNo", 1) * 10 - 10, "pageNo", offset -> offset / 10)),
        named("offset", r -> createPage(r.getIntParam("offset", 0))),
        named(
            "offset from 1",
            r ->
                createPage(
                    Math.max(1, r.getIntParam("startIndex", 1)) - 1,
                    "startIndex",
                    offset -> offset - 9)));
  }

  @ParameterizedTest
  @MethodSource("listPagingStyles")
  void detectsPaging(Handler style) {
    api.onPath("/t", style);

    assertThat(runGenerate("--uri", api.getUrl("/t"))).doesNotContain("paging");
    assertThat(readTable("t"))
        .isEqualTo(
            Stream.concat(Stream.of("id"), IntStream.range(0, TOTAL).mapToObj(String::valueOf))
                .toList());
  }

  private static int findCursorOffset(String body, String member) {
    return Pattern.compile('"' + member + "\":\\s*\"c(\\d+)")
        .matcher(body)
        .results()
        .mapToInt(match -> Integer.parseInt(match.group(1)))
        .findFirst()
        .orElse(0);
  }

  @Test
  void detectsGraphQlCursorVariable() {
    api.onPath(
        "/t",
        r -> {
          int from = findCursorOffset(r.body(), "position");
          List<Map<String, Integer>> nodes =
              IntStream.range(from, Math.min(TOTAL, from + 10))
                  .mapToObj(id -> Map.of("id", id))
                  .toList();
          Map<String, Object> pageInfo =
              Map.of("hasNextPage", from + 10 < TOTAL, "endCursor", "c" + (from + 10));
          return Response.ofJson(
              Map.of("data", Map.of("all", Map.of("nodes", nodes, "pageInfo", pageInfo))));
        });
    String data =
        "Data={\"query\": \"query($position: String) { all: users(first: 10, after: $position) { nodes { id } pageInfo { hasNextPage endCursor } } }\"}";
    runGenerate("--uri", api.getUrl("/t"), "-o", "Method=POST", "-o", data);

    assertThat(readTable("t", data)).hasSize(1 + TOTAL).doesNotHaveDuplicates();
  }

  @Test
  void probesTokenInJsonBody() {
    api.onPath(
        "/t",
        r ->
            createPage(
                findCursorOffset(r.body(), "start_cursor"), "next_cursor", offset -> "c" + offset));
    String data = "Data={\"filter\": {\"after\": \"2020\"}}";
    runGenerate("--uri", api.getUrl("/t"), "-o", "Method=POST", "-o", data);

    assertThat(readTable("t", data)).hasSize(1 + TOTAL).doesNotHaveDuplicates();
  }

  @Test
  void readsAllPagesWhenSampleUrlIsLaterPage() {
    api.onPath("/t", r -> createPage(r.getIntParam("page", 0) * 10));
    runGenerate("--uri", api.getUrl("/t?page=1"));

    assertThat(readTable("t")).hasSize(1 + TOTAL);
  }

  @Test
  void reportsUndetectedPagingInFileAndOutput() {
    api.onPath("/t", r -> createPage(r.getIntParam("odd", 0), "has_more", offset -> true));

    assertThat(runGenerate("--uri", api.getUrl("/t"))).contains("could not be detected");
    assertThat(getGeneratedFile("t")).content().contains("Check paging");
  }

  @Test
  void detectsNoPagingForUnstableRows() {
    AtomicInteger calls = new AtomicInteger();
    api.onPath("/t", r -> createPage(calls.incrementAndGet()));

    assertThat(runGenerate("--uri", api.getUrl("/t"))).contains("No paging was found");
  }

  @Test
  void noSecretIsWrittenAndNoFileOverwritten() throws IOException {
    api.onPath("/t", createPage(20));

    assertThat(
            runGenerate("--uri", api.getUrl("/t?k=hunter2"), "-o", "CustomHeaders=X-Key: hunter2"))
        .doesNotContain("hunter2");
    assertThat(getGeneratedFile("t")).content().doesNotContain("hunter2");

    Files.writeString(getGeneratedFile("t"), "mine");
    assertThat(runGenerate("--uri", api.getUrl("/t"))).contains("already exists");
    assertThat(getGeneratedFile("t")).hasContent("mine");
  }

  @Test
  void requiresEveryOmittedQueryValue() {
    api.onPath("/t", createPage(20));
    runGenerate("--uri", api.getUrl("/t?state=open&k=hunter2"));

    assertThat(runCli("preview", getGeneratedFile("t"), "-o", "CustomUrlParams=k=hunter2").err())
        .contains("needs values for state, k")
        .doesNotContain("hunter2");
    assertThat(readTable("t", "CustomUrlParams=k=hunter2&state=open")).hasSize(6);
  }

  @Test
  void probesPagesInDeclaredCharset() {
    api.onPath(
        "/t",
        r -> {
          int page = r.getIntParam("page", 1);
          String csv = "id,name\n" + (page < 3 ? page + ",Åsa\n" : "");
          return Response.ofBytes(
              "text/csv; charset=ISO-8859-1", csv.getBytes(StandardCharsets.ISO_8859_1));
        });
    runGenerate("--uri", api.getUrl("/t"));

    assertThat(readTable("t")).containsExactly("id,name", "1,Åsa", "2,Åsa");
  }
}
