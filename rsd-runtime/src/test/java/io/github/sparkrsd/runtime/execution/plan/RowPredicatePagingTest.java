package io.github.sparkrsd.runtime.execution.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sparkrsd.testing.MockApi;
import io.github.sparkrsd.testing.Response;
import io.github.sparkrsd.testing.Rsd;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A predicate empties the first page and several in the middle, and shortens the others. */
class RowPredicatePagingTest {
  private static final int ROW_COUNT = 95;
  private static final int PAGE_SIZE = 10;

  private final MockApi api = new MockApi();

  @AfterEach
  void closeApi() {
    api.close();
  }

  private static Response createPage(int offset) {
    Map<String, Object> body = new HashMap<>();
    int end = Math.min(offset + PAGE_SIZE, ROW_COUNT);
    body.put("data", IntStream.range(offset, end).mapToObj(id -> Map.of("id", id)).toList());
    body.put("other", List.of());
    body.put("total", ROW_COUNT);
    body.put(
        "links",
        List.of(Map.of("rel", end < ROW_COUNT ? "next" : "first", "href", "/t?offset=" + end)));
    return Response.ofJson(body);
  }

  @Test
  void acceptsExcludedRowThatEveryPageRepeats() {
    api.onPath(
        "/t",
        request -> {
          int page = request.getIntParam("page", 1);
          return Response.ofJson(
              Map.of(
                  "data",
                  List.of(Map.of("id", page), Map.of("id", -1)),
                  "next",
                  page < 3 ? "/t?page=" + (page + 1) : ""));
        });
    Rsd script =
        Rsd.ofColumns("id:integer")
            .withAttribute("URI", api.getUrl("/t"))
            .withAttribute("JSONPath", "$.data[?(@.id>0)]")
            .withAttribute("pageurlpath", "$.next");

    assertThat(new ScanFixture(script).readRows()).containsExactly("1", "2", "3");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          pagenumberparam | page                            | ``
          pageoffsetparam | offset                          | ``
          pageurlpath     | $.links[?(@.rel=='next')].href  | ``
          pagenumberparam | page                            | ;$.other
          pageoffsetparam | offset                          | ;$.other
          pageurlpath     | $.links[?(@.rel=='next')].href  | ;$.other
          """)
  void readsPastPagesThatThePredicateEmpties(String input, String value, String siblingPath) {
    api.onPath(
        "/t",
        request ->
            createPage(
                request.getIntParam("offset", (request.getIntParam("page", 1) - 1) * PAGE_SIZE)));
    Rsd script =
        Rsd.ofColumns("id:integer:/json/data/id")
            .withAttribute("URI", api.getUrl("/t"))
            .withAttribute("JSONPath", "$.data[?(@.id==12 || @.id==71 || @.id>=93)]" + siblingPath)
            .withAttribute("pagesize", PAGE_SIZE)
            .withAttribute("pagetotalpath", "$.total")
            .withAttribute(input, value);

    assertThat(new ScanFixture(script).readRows())
        .containsExactlyInAnyOrder("12", "71", "93", "94");
  }
}
