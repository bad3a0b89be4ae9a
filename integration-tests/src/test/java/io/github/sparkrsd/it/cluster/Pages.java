package io.github.sparkrsd.it.cluster;

import static io.github.sparkrsd.testing.Response.ofJson;

import io.github.sparkrsd.testing.MockApi;
import io.github.sparkrsd.testing.Request;
import io.github.sparkrsd.testing.Response;
import io.github.sparkrsd.testing.Rsd;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A table at {@code /t} with one row on each page, whose pages are split over tasks. */
final class Pages {
  private Pages() {}

  static Rsd createScript(MockApi api, int pages) {
    return Rsd.ofColumns("id:integer")
        .withAttribute("JSONPath", "$.data")
        .withGetBlock(
            """
        <api:enum range="1..%d">
          <api:set attr="URI" value="%s?page=[_value]"/>
          <api:call op="jsonproviderGet"><api:push/></api:call>
        </api:enum>
        """
                .formatted(pages, api.getUrl("/t")));
  }

  static Response servePage(Request request) {
    return ofJson(Map.of("data", List.of(Map.of("id", request.getIntParam("page", 0)))));
  }

  static List<String> getExpectedIds(int pages) {
    return IntStream.rangeClosed(1, pages).mapToObj(Integer::toString).toList();
  }
}
