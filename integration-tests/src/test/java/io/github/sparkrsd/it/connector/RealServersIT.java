package io.github.sparkrsd.it.connector;

import static com.github.tomakehurst.wiremock.client.WireMock.equalTo;
import static com.github.tomakehurst.wiremock.client.WireMock.get;
import static com.github.tomakehurst.wiremock.client.WireMock.okJson;
import static com.github.tomakehurst.wiremock.client.WireMock.urlPathEqualTo;
import static com.github.tomakehurst.wiremock.core.WireMockConfiguration.options;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.tomakehurst.wiremock.WireMockServer;
import io.github.sparkrsd.it.support.SparkTestBase;
import io.github.sparkrsd.testing.NodeServer;
import io.github.sparkrsd.testing.Rsd;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

/** Reads from third-party servers. */
class RealServersIT extends SparkTestBase {
  @Test
  void wireMockReceivesHeadersFiltersAndNextLinks() {
    WireMockServer server = new WireMockServer(options().dynamicPort().bindAddress("127.0.0.1"));
    server.start();
    try {
      server.stubFor(
          get(urlPathEqualTo("/pets"))
              .withHeader("X-Shop", equalTo("north"))
              .withQueryParam("type", equalTo("cat & dog"))
              .willReturn(okJson("{\"data\": [{\"id\": 1}], \"next\": \"/more\"}")));
      server.stubFor(
          get("/more")
              .withHeader("X-Shop", equalTo("north"))
              .willReturn(okJson("{\"data\": [{\"id\": 2}]}")));
      Rsd script =
          Rsd.ofColumns("id:integer", "kind")
              .withAttribute("URI", "http://127.0.0.1:" + server.port() + "/pets")
              .withAttribute("JSONPath", "$.data")
              .withAttribute("EnablePaging", true)
              .withAttribute("pageurlpath", "/next");
      Dataset<Row> pets =
          loadScript(script, "CustomHeaders", "X-Shop: north", "filter.kind", "type");

      assertThat(collectRows(pets.where("kind = 'cat & dog'")))
          .containsExactly("1|cat & dog", "2|cat & dog");
      assertThat(server.findAllUnmatchedRequests()).isEmpty();
    } finally {
      server.stop();
    }
  }

  @Test
  void jsonServerPagesFiltersAndJoins() throws IOException {
    String posts =
        IntStream.rangeClosed(1, 95)
            .mapToObj(id -> "{\"id\": %d}".formatted(id))
            .collect(Collectors.joining(","));
    String comments =
        IntStream.range(0, 190)
            .mapToObj(id -> "{\"id\": %d, \"postId\": %d}".formatted(id, id / 2 + 1))
            .collect(Collectors.joining(","));
    Path database =
        Files.writeString(
            directory.resolve("db.json"),
            "{\"posts\": [%s], \"comments\": [%s]}".formatted(posts, comments));
    try (NodeServer server = NodeServer.startJsonServer(database)) {
      Rsd pagedPosts =
          Rsd.ofColumns("id:integer")
              .withAttribute("URI", server.getUrl("/posts"))
              .withAttribute("JSONPath", "$.")
              .withAttribute("EnablePaging", true)
              .withAttribute("pagenumberparam", "_page")
              .withAttribute("pagesizeparam", "_limit")
              .withAttribute("pagesize", 10);
      Rsd commentsOfPost =
          Rsd.ofColumns("id:integer")
              .withInput("post", "integer")
              .withAttribute("URI", server.getUrl("/posts/[_input.post]/comments"))
              .withAttribute("JSONPath", "$.");
      loadScript(pagedPosts, "filter.id", "id_gte:>=;id_lte:<=").createOrReplaceTempView("posts");
      loadScript(commentsOfPost).createOrReplaceTempView("comments");

      assertThat(runSql("SELECT id FROM posts")).isEqualTo(Shop.createIdRange(1, 96));
      assertThat(
              runSql("SELECT c.id FROM posts p JOIN comments c ON c.post = p.id WHERE p.id > 70"))
          .isEqualTo(Shop.createIdRange(140, 190));
    }
  }
}
