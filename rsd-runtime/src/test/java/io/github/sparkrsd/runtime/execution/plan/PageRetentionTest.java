package io.github.sparkrsd.runtime.execution.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sparkrsd.testing.MockApi;
import io.github.sparkrsd.testing.Response;
import io.github.sparkrsd.testing.Rsd;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The heap of a paged read does not grow with the number of pages. */
class PageRetentionTest {
  private static final int FIRST_MEASURED_PAGE = 20;
  private static final int PAGE_COUNT = 220;
  private static final String PADDING = "x".repeat(1 << 20);

  @AutoClose final MockApi api = new MockApi();
  private final Map<Integer, Long> heapBytesByPage = new ConcurrentHashMap<>();

  private Response createPage(int page) {
    if (page == FIRST_MEASURED_PAGE || page == PAGE_COUNT) {
      MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
      memory.gc();
      heapBytesByPage.put(page, memory.getHeapMemoryUsage().getUsed());
    }
    String row = page > PAGE_COUNT ? "" : "{\"id\":" + page + ",\"padding\":\"" + PADDING + "\"}";
    String link = page < PAGE_COUNT ? api.getUrl("/t?page=" + (page + 1)) : "";
    return Response.ofJson("{\"next\":\"" + link + "\",\"data\":[" + row + "]}");
  }

  @ParameterizedTest
  @CsvSource({"pagenumberparam, page", "pageurlpath, /next"})
  void earlierPagesAreReleased(String pagingInput, String value) {
    api.onPath("/t", request -> createPage(request.getIntParam("page", 1)));
    Rsd script =
        Rsd.ofColumns("id:integer")
            .withAttribute("URI", api.getUrl("/t"))
            .withAttribute("JSONPath", "$.data")
            .withAttribute(pagingInput, value);

    assertThat(new ScanFixture(script).withTaskCount(1).withOption("maxConcurrency", 2).readRows())
        .hasSize(PAGE_COUNT);
    assertThat(heapBytesByPage.get(PAGE_COUNT) - heapBytesByPage.get(FIRST_MEASURED_PAGE))
        .isLessThan(100L << 20);
  }
}
