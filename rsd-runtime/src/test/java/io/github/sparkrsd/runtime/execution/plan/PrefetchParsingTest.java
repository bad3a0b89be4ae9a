package io.github.sparkrsd.runtime.execution.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sparkrsd.testing.MockApi;
import io.github.sparkrsd.testing.Response;
import io.github.sparkrsd.testing.Rsd;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A chain of pages that are large enough to be parsed on other threads. */
class PrefetchParsingTest {
  private static final int PAGE_COUNT = 30;
  private static final int PAGE_SIZE = 700;
  private static final String PADDING = "x".repeat(100);

  @AutoClose final MockApi api = new MockApi();

  private ScanFixture readChain(Map<Integer, String> replacedBodies) {
    api.onPath(
        "/t",
        request -> {
          int page = request.getIntParam("page", 1);
          return Response.ofJson(replacedBodies.getOrDefault(page, createBody(page)));
        });
    return new ScanFixture(
        Rsd.ofColumns("id:integer")
            .withAttribute("URI", api.getUrl("/t?page=[rows@next | def(1)]"))
            .withAttribute("JSONPath", "$.data")
            .withAttribute("ElementMapName#", "rows@next")
            .withAttribute("ElementMapPath#", "/next"));
  }

  private static String createBody(int page) {
    String rows =
        IntStream.range((page - 1) * PAGE_SIZE, page * PAGE_SIZE)
            .mapToObj(id -> "{\"id\":" + id + ",\"padding\":\"" + PADDING + "\"}")
            .collect(Collectors.joining(","));
    return "{\"next\":" + (page < PAGE_COUNT ? page + 1 : null) + ",\"data\":[" + rows + "]}";
  }

  @Test
  void rowsArriveOnceAndInOrder() {
    List<String> expected =
        IntStream.range(0, PAGE_COUNT * PAGE_SIZE).mapToObj(String::valueOf).toList();
    assertThat(readChain(Map.of(PAGE_COUNT + 1, createBody(1).substring(0, 70_000))).readRows())
        .isEqualTo(expected);
  }

  @Test
  void truncatedPageFailsTheRead() {
    assertThatThrownBy(readChain(Map.of(20, createBody(20).substring(0, 70_000)))::readRows)
        .hasMessageContaining("page=20");
  }

  @Test
  void errorBesideRowsFailsTheRead() {
    String body = "{\"errors\":[{\"message\":\"shard offline\"}]," + createBody(20).substring(1);
    assertThatThrownBy(readChain(Map.of(20, body))::readRows).hasMessageContaining("shard offline");
  }
}
