package io.github.sparkrsd.runtime.execution.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sparkrsd.testing.MockApi;
import io.github.sparkrsd.testing.Response;
import io.github.sparkrsd.testing.Rsd;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SpillTest {
  private static final int PARENT_COUNT = 300;
  private static final String NOTE = "x".repeat(100_000);

  @AutoClose final MockApi api = new MockApi();

  private ScanFixture createRead(String childValue) {
    api.onPath(
        "/parents",
        Response.ofJson(
            IntStream.range(0, PARENT_COUNT)
                .mapToObj(id -> Map.of("id", id, "note", NOTE + id))
                .toList()));
    api.onPath(
        "/children/*",
        request -> Response.ofJson(List.of(Map.of("id", request.getPathSegments().get(1)))));
    return new ScanFixture(
        Rsd.ofColumns("id:integer", "copy")
            .withAttribute("p.ElementMapName#", "note")
            .withAttribute("p.ElementMapPath#", "note")
            // Read outside the loop, so that the parser always extracts the attribute.
            .withAttribute("other.value", "[other.note | def(0)]")
            .withAttribute("p.URI", api.getUrl("/parents"))
            .withGetBlock(
                """
                <api:call op="jsonproviderGet" in="p" out="parent">
                  <api:set attr="c.URI" value="%s/[parent.id]"/>
                  <api:call op="jsonproviderGet" in="c" out="child">
                    <api:set attr="child.copy" value="%s"/>
                    <api:push item="child"/>
                  </api:call>
                </api:call>
                """
                    .formatted(api.getUrl("/children"), childValue)));
  }

  private static int measureSerializedBytes(List<Partition> partitions) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(partitions);
    }
    return bytes.size();
  }

  @Test
  void spillsWideParentsAndReturnsTheSameRowsOnEveryAttempt() throws IOException {
    ScanFixture read = createRead("[parent.note | substring(100000)]");
    List<Partition> partitions = read.planPartitions();
    List<String> expected = IntStream.range(0, PARENT_COUNT).mapToObj(id -> id + "|" + id).toList();

    assertThat(partitions).hasSize(4);
    assertThat(measureSerializedBytes(partitions))
        .isLessThan(IterationWriter.MAX_INLINE_BYTES + 100_000);
    for (int attempt = 0; attempt < 2; attempt++) {
      assertThat(partitions.stream().flatMap(partition -> read.readRows(partition).stream()))
          .isEqualTo(expected);
    }
    assertThat(api.getRequests())
        .filteredOn(request -> request.getPath().equals("/parents"))
        .hasSize(1);
  }

  @Test
  void omitsAttributesThatTheLoopBodyDoesNotRead() throws IOException {
    assertThat(measureSerializedBytes(createRead("constant").planPartitions()))
        .isLessThan(2 * NOTE.length());
  }

  @Test
  void readsAfterAReaderWasInterrupted() {
    try (SpillFile spill = new SpillFile()) {
      SpillReader.Extent first = spill.appendBytes(new byte[] {1, 2});
      SpillReader.Extent second = spill.appendBytes(new byte[] {3});
      Thread.currentThread().interrupt();
      try {
        assertThat(spill.readExtent(second)).containsExactly(3);
      } finally {
        Thread.interrupted();
      }
      assertThat(spill.readExtent(first)).containsExactly(1, 2);
    }
  }
}
