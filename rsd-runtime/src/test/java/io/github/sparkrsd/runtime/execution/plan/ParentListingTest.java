package io.github.sparkrsd.runtime.execution.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.execution.task.RowStream;
import io.github.sparkrsd.testing.MockApi;
import io.github.sparkrsd.testing.Request;
import io.github.sparkrsd.testing.Response;
import io.github.sparkrsd.testing.Rsd;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class ParentListingTest {
  private static final int PAGE_SIZE = 10;
  private static final int PAGE_COUNT = 6;
  private static final List<String> ALL_ROWS =
      IntStream.range(0, PAGE_SIZE * PAGE_COUNT).mapToObj(String::valueOf).toList();

  /** The second page of parents is withheld until a child is requested. */
  private final CompletableFuture<Boolean> childRequested = new CompletableFuture<>();

  private volatile int failingPage = -1;

  @AutoClose
  final MockApi api =
      new MockApi().onPath("/parents", this::getParents).onPath("/children/*", this::getChildren);

  private Response getParents(Request request) {
    int page = Objects.requireNonNullElse(request.getParam("cursor"), "").length();
    if (page > 0) {
      childRequested.join();
    }
    if (page == failingPage) {
      return Response.ofJson(Map.of("error", "listing failed"));
    }
    return Response.ofJson(
        Map.of(
            "data",
            IntStream.range(0, PAGE_SIZE)
                .mapToObj(i -> Map.of("id", page * PAGE_SIZE + i))
                .toList(),
            "next",
            page + 1 < PAGE_COUNT ? "x".repeat(page + 1) : ""));
  }

  private Response getChildren(Request request) {
    childRequested.complete(true);
    return Response.ofJson(List.of(Map.of("id", request.getPathSegments().get(1))));
  }

  private ScanFixture createRead() {
    return new ScanFixture(
        Rsd.ofColumns("id:integer")
            .withAttribute("p.URI", api.getUrl("/parents"))
            .withAttribute("p.JSONPath", "$.data")
            .withAttribute("p.pagetokenpath", "/next")
            .withAttribute("p.pagetokenparam", "cursor")
            .withGetBlock(
                """
                <api:call op="jsonproviderGet" in="p" out="parent">
                  <api:set attr="c.URI" value="%s/[parent.id]"/>
                  <api:push op="jsonproviderGet" in="c"/>
                </api:call>
                """
                    .formatted(api.getUrl("/children"))));
  }

  @Test
  void oneTaskReadsEverythingIfNoOtherHasStarted() {
    ScanFixture read = createRead();
    List<Partition> partitions = read.planPartitions();

    assertThat(partitions).hasSize(4);
    assertThat(read.readRows(partitions.get(2))).isEqualTo(ALL_ROWS);
    assertThat(read.readRows(partitions.get(0))).isEmpty();
    assertThat(api.getRequests()).hasSize(PAGE_COUNT + ALL_ROWS.size());
  }

  @Test
  void everyAttemptOfATaskGetsTheSameRows() {
    ScanFixture read = createRead().withOption("maxConcurrency", 2);
    List<Partition> partitions = read.planPartitions();
    // Two concurrent attempts of each task, as with speculation.
    List<List<String>> attempts =
        read.readConcurrently(Stream.concat(partitions.stream(), partitions.stream()).toList());
    List<List<String>> retries = partitions.stream().map(read::readRows).toList();

    assertThat(attempts.subList(0, 4)).isEqualTo(retries);
    assertThat(attempts.subList(4, 8)).isEqualTo(retries);
    assertThat(retries.stream().flatMap(List::stream))
        .containsExactlyInAnyOrderElementsOf(ALL_ROWS);
    assertThat(api.getRequests())
        .filteredOn(request -> request.getPath().equals("/parents"))
        .hasSize(PAGE_COUNT);
  }

  @Test
  void aRetryResumesAListingThatAFailedAttemptPaused() {
    ScanFixture read = createRead();
    Partition partition = read.planPartitions().get(0);
    try (RowStream failedAttempt = read.startStream(partition)) {
      assertThat(failedAttempt.nextBatch()).isNotNull();
    }

    assertThat(read.readRows(partition)).isEqualTo(ALL_ROWS);
  }

  @Test
  void aFailedListingFailsEveryTask() {
    failingPage = 3;
    ScanFixture read = createRead();

    for (Partition partition : read.planPartitions()) {
      assertThatThrownBy(() -> read.readRows(partition))
          .isInstanceOf(RsdException.class)
          .hasMessageContaining("listing failed");
    }
  }
}
