package io.github.sparkrsd.it.cluster;

import static io.github.sparkrsd.testing.Response.ofJson;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sparkrsd.it.support.SparkTestBase;
import io.github.sparkrsd.testing.Rsd;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag(SparkTestBase.CLUSTER)
class SpilledParentsIT extends SparkTestBase {
  @Test
  void executorsReadSpilledParentsFromTheDriver() {
    String note = "x".repeat(100_000);
    api.onPath(
        "/parents",
        ofJson(
            IntStream.range(0, 200).mapToObj(id -> Map.of("id", id, "note", note + id)).toList()));
    api.onPath(
        "/children/*", request -> ofJson(List.of(Map.of("id", request.getPathSegments().get(1)))));
    Rsd script =
        Rsd.ofColumns("id:integer", "note")
            .withAttribute("p.URI", api.getUrl("/parents"))
            .withGetBlock(
                """
                <api:call op="jsonproviderGet" in="p" out="parent">
                  <api:set attr="c.URI" value="%s/[parent.id]"/>
                  <api:call op="jsonproviderGet" in="c" out="child">
                    <api:set attr="child.note" value="[parent.note]"/>
                    <api:push item="child"/>
                  </api:call>
                </api:call>
                """
                    .formatted(api.getUrl("/children")));

    assertThat(collectRows(loadScript(script).selectExpr("id", "substring(note, 100001)")))
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(0, 200).mapToObj(id -> id + "|" + id).toList());
  }
}
