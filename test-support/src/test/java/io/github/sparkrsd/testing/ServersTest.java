package io.github.sparkrsd.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class ServersTest {
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  @Test
  void mockApiRoutesAndRecords() {
    try (MockApi api = new MockApi()) {
      api.onPath("/users/*", request -> Response.ofJson(request.getPathSegments()));

      assertThat(sendGet(api.getUrl("/users/a%2Fb?q=x+y")).join()).isEqualTo("[\"users\",\"a/b\"]");
      assertThat(api.getRequests())
          .extracting(request -> request.getParam("q"))
          .containsExactly("x y");
    }
  }

  @Test
  void mockApiMeasuresConcurrency() {
    CyclicBarrier allArrived = new CyclicBarrier(3);
    try (MockApi api = new MockApi()) {
      api.onPath("/", request -> Response.ofJson(allArrived.await()));

      Stream.generate(() -> sendGet(api.getUrl("/")))
          .limit(3)
          .toList()
          .forEach(CompletableFuture::join);

      assertThat(api.getPeakConcurrency()).isEqualTo(3);
    }
  }

  @Test
  void mockApiBreaksConnections() {
    try (MockApi api = new MockApi()) {
      api.onPath("/cut", Response.ofText("0123456789").withTruncatedBody())
          .onPath("/drop", Response.dropConnection());

      assertThatThrownBy(sendGet(api.getUrl("/cut"))::join).hasCauseInstanceOf(IOException.class);
      assertThatThrownBy(sendGet(api.getUrl("/drop"))::join).hasCauseInstanceOf(IOException.class);
    }
  }

  @Test
  void nodeServersRespond(@TempDir Path directory) throws IOException {
    Path database = Files.writeString(directory.resolve("db.json"), "{\"users\": [{\"id\": 7}]}");
    try (NodeServer json = NodeServer.startJsonServer(database);
        NodeServer oauth = NodeServer.startOAuth2Server()) {
      assertThat(sendGet(json.getUrl("/users/7")).join()).contains("\"id\": 7");
      assertThat(sendGet(oauth.getUrl("/jwks")).join()).contains("\"keys\"");
    }
  }

  private CompletableFuture<String> sendGet(String url) {
    return client
        .sendAsync(HttpRequest.newBuilder(URI.create(url)).build(), BodyHandlers.ofString())
        .thenApply(response -> response.body());
  }
}
