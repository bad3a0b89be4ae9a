package io.github.sparkrsd.runtime.execution.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sparkrsd.runtime.execution.task.RowStream;
import io.github.sparkrsd.runtime.pushdown.Binding;
import io.github.sparkrsd.runtime.pushdown.Condition;
import io.github.sparkrsd.testing.MockApi;
import io.github.sparkrsd.testing.Request;
import io.github.sparkrsd.testing.Response;
import io.github.sparkrsd.testing.Rsd;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Requests overlap where that is safe, and no more are sent than the rows need. */
class OverlapTest {
  @AutoClose final MockApi api = new MockApi().onPath("/*/*", PagedApi::createResponse);

  /** Each parent's id is the key of its children. */
  private Rsd createNestedScript(List<Long> keys) {
    api.onPath("/parents", Response.ofJson(keys.stream().map(key -> Map.of("id", key)).toList()));
    return Rsd.ofColumns("id:integer")
        .withAttribute("p.URI", api.getUrl("/parents"))
        .withAttribute("c.JSONPath", "$.data")
        .withAttribute("c.EnablePaging", true)
        .withAttribute("c.pagenumberparam", "page")
        .withGetBlock(
            """
        <api:call op="jsonproviderGet" in="p" out="parent">
          <api:set attr="c.URI" value="%s/NUMBER/[parent.id]"/>
          <api:push op="jsonproviderGet" in="c"/>
        </api:call>
        """
                .formatted(api.getUrl()));
  }

  private Rsd createCountedPageScript(String method) {
    return Rsd.ofColumns("id:integer")
        .withAttribute("JSONPath", "$.data")
        .withAttribute("Method", method)
        .withAttribute("ElementMapName#", "pages")
        .withAttribute("ElementMapPath#", "/pages")
        .withAttribute("URI", api.getUrl("/NUMBER/1100?page=1"))
        .withGetBlock(
            """
            <api:call op="jsonproviderGet"><api:set attr="s.last" value="[pages]"/></api:call>
            <api:enum range="1..[s.last]">
              <api:set attr="URI" value="%s/NUMBER/1100?page=[_value]"/>
              <api:push op="jsonproviderGet"/>
            </api:enum>
            """
                .formatted(api.getUrl()));
  }

  @Test
  void reusesCountResponseExceptForPost() {
    assertThat(new ScanFixture(createCountedPageScript("GET")).readRows()).hasSize(100);
    assertThat(api.getRequests()).hasSize(20);
    api.clearRequests();
    assertThat(new ScanFixture(createCountedPageScript("POST")).readRows()).hasSize(100);
    assertThat(api.getRequests()).hasSize(21);
  }

  @Test
  void largeParentUsesMaxConcurrency() {
    api.withLatency(Duration.ofMillis(20));
    assertThat(
            new ScanFixture(createNestedScript(List.of(1500L, 1001L, 1001L)))
                .withOption("maxConcurrency", 8)
                .withTaskCount(1)
                .readRows())
        .hasSize(502);
    assertThat(api.getPeakConcurrency()).isEqualTo(8);
  }

  @Test
  void boundsUnusedSpeculativeRequestsOfPagedChildren() {
    List<Long> keys = LongStream.range(0, 100).mapToObj(i -> 1020L).toList();
    assertThat(new ScanFixture(createNestedScript(keys)).readRows()).hasSize(2000);
    // Each child has four full pages, and its end needs two empty ones.
    assertThat(api.getRequests().size()).isLessThanOrEqualTo((1 + 100 * (4 + 2)) * 11 / 10 + 32);
  }

  @Test
  void limitBoundsRequestCount() {
    assertThat(
            new ScanFixture(
                    createNestedScript(LongStream.range(0, 500).mapToObj(i -> 1003L).toList()))
                .withLimit(7)
                .readRows())
        .hasSize(7);
    // The count depends on which responses arrive first; without the limit it is over 1,000.
    assertThat(api.getRequests().size()).isLessThanOrEqualTo(24);
  }

  @Test
  void prefetchesOpaqueCursorWithoutConsumer() throws InterruptedException {
    CountDownLatch pages = new CountDownLatch(20);
    api.onPath(
        "/TOKEN/*",
        request -> {
          pages.countDown();
          return PagedApi.createResponse(request);
        });
    ScanFixture read =
        new ScanFixture(
                Rsd.ofColumns("id")
                    .withAttribute("URI", api.getUrl("/TOKEN/1100"))
                    .withAttribute("JSONPath", "$.data"))
            .withOption("pagetokenpath", "/token")
            .withOption("pagetokenparam", "token");
    try (RowStream unread = read.startStream(read.planPartitions().get(0))) {
      assertThat(pages.await(30, TimeUnit.SECONDS)).isTrue();
    }
    assertThat(api.getRequests()).extracting(Request::uri).hasSize(20).doesNotHaveDuplicates();
  }

  @Test
  void doesNotDuplicateRowsIfServerIgnoresFilter() {
    api.onPath(
        "/pets",
        Response.ofJson(
            "[{\"id\":1,\"kind\":\"cat\"},{\"id\":2,\"kind\":\"dog\"},{\"id\":3,\"kind\":null}]"));
    Binding[] runs =
        List.of("cat", "dog").stream()
            .map(
                kind ->
                    new Binding(
                        Map.of(),
                        Map.of("kind", kind),
                        Map.of("kind", kind),
                        List.of(new Condition("kind", Condition.Operator.IN, List.of(kind)))))
            .toArray(Binding[]::new);
    assertThat(
            new ScanFixture(Rsd.ofColumns("id", "kind").withAttribute("URI", api.getUrl("/pets")))
                .withBindings(runs)
                .readRows())
        .containsExactly("1|cat", "2|dog");
  }
}
