package io.github.sparkrsd.runtime.net.client;

import static io.github.sparkrsd.testing.Response.ofBytes;
import static io.github.sparkrsd.testing.Response.ofText;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.common.io.Body;
import io.github.sparkrsd.runtime.common.io.Counters;
import io.github.sparkrsd.runtime.net.http.Header;
import io.github.sparkrsd.testing.MockApi;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class SendingTest {
  @AutoClose final MockApi api = new MockApi();
  final TestClient caller = new TestClient();

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 8192, 4 << 20, (4 << 20) + 1, 6_000_000})
  void bodiesArriveWholeWithOrWithoutGzip(int size) throws IOException {
    byte[] content = new byte[size];
    Random random = new Random(size);
    for (int i = 0; i < size; i += 97) {
      content[i] = (byte) random.nextInt();
    }
    api.onPath("/plain", ofBytes("application/json", content));
    api.onPath(
        "/gzip",
        ofBytes("application/json", compressGzip(content)).withHeader("Content-Encoding", "gzip"));

    for (String path : List.of("/plain", "/gzip")) {
      try (Body body = caller.http.sendRequest(caller.createGet(api.getUrl(path))).body()) {
        assertThat(body.getSize()).isEqualTo(size);
        assertThat(body.getBytesIfInMemory() != null).isEqualTo(size <= 4 << 20);
        assertThat(Arrays.mismatch(body.openStream().readAllBytes(), content)).isEqualTo(-1);
        assertThat(Arrays.mismatch(body.openStream().readAllBytes(), content)).isEqualTo(-1);
      }
    }
    assertThat(caller.counters.getValue(Counters.Counter.BYTES)).isEqualTo(2L * size);
    assertThat(caller.counters.getValue(Counters.Counter.REQUESTS)).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 5 << 20})
  void undeclaredGzipMembersAreInflatedAndKeepTheCharset(int size) throws IOException {
    byte[] member = compressGzip(new byte[size]);
    api.onPath("/t", ofBytes("text/csv; charset=\"latin1\"", ArrayUtils.addAll(member, member)));
    try (Body body = caller.http.sendRequest(caller.createGet(api.getUrl("/t"))).body()) {
      assertThat(body.getSize()).isEqualTo(2L * size);
      assertThat(body.getDeclaredCharset()).isEqualTo("latin1");
    }
  }

  @Test
  void highConcurrencyLowersTheSpillThreshold() {
    TestClient concurrent = new TestClient("maxConcurrency", "256");
    api.onPath("/t", ofBytes("text/plain", new byte[1 << 20]));
    try (Body body = concurrent.http.sendRequest(concurrent.createGet(api.getUrl("/t"))).body()) {
      assertThat(body.getBytesIfInMemory()).isNull();
    }
  }

  @Test
  void closeDeletesSpilledBody() {
    api.onPath("/t", ofBytes("text/plain", new byte[5 << 20]));
    Body body = caller.http.sendRequest(caller.createGet(api.getUrl("/t"))).body();
    body.close();
    assertThatThrownBy(() -> body.openStream().read()).isInstanceOf(IOException.class);
  }

  @Test
  void gzipIsDecodedWhenTheScriptAsksForItItself() throws IOException {
    api.onPath(
        "/t",
        ofBytes("text/plain", compressGzip("rows".getBytes(UTF_8)))
            .withHeader("Content-Encoding", "gzip"));
    assertThat(
            caller.readBody(
                caller.createGet(api.getUrl("/t"), new Header("accept-encoding", "br, gzip"))))
        .isEqualTo("rows");
    assertThat(api.getRequests().get(0).getHeader("Accept-Encoding")).isEqualTo("gzip");
  }

  @ParameterizedTest
  @CsvSource({"1k, 1024", "5m, 5242880"})
  void theSizeLimitCountsDecompressedBytesAndIsNotRetried(String limit, int size)
      throws IOException {
    TestClient limited = new TestClient("maxResponseSize", limit);
    api.onPath(
        "/fits",
        ofBytes("text/plain", compressGzip(new byte[size])).withHeader("Content-Encoding", "gzip"));
    api.onPath(
        "/gzip",
        ofBytes("text/plain", compressGzip(new byte[size + 1]))
            .withHeader("Content-Encoding", "gzip"));
    api.onPath("/plain", ofBytes("text/plain", new byte[size + 1]));

    assertThat(limited.readBody(api.getUrl("/fits")).length()).isEqualTo(size);
    for (String path : List.of("/gzip", "/plain")) {
      RsdException failure = limited.expectFailure(api.getUrl(path));
      assertThat(failure).hasMessageContainingAll(path, "maxResponseSize");
      assertThat(failure.isCatchable()).isFalse();
    }
    assertThat(api.getRequests()).hasSize(3);
  }

  @Test
  void aPostMayHaveABodyOrNone() {
    api.onPath(
        "/t",
        request ->
            ofText(
                request.method() + " " + request.getHeader("Content-Type") + " " + request.body()));
    assertThat(caller.readBody(caller.createPost(api.getUrl("/t"), "{\"q\":\"ø\"}")))
        .isEqualTo("POST application/json {\"q\":\"ø\"}");
    assertThat(caller.readBody(caller.createPost(api.getUrl("/t"), null)))
        .isEqualTo("POST application/json ");
  }

  @Test
  void headerValuesAreSentInUtf8() {
    api.onPath("/t", ofText("ok"));
    caller.readBody(caller.createGet(api.getUrl("/t"), new Header("X-City", "Tromsø")));
    byte[] received =
        api.getRequests().get(0).getHeader("X-City").getBytes(StandardCharsets.ISO_8859_1);
    assertThat(new String(received, UTF_8)).isEqualTo("Tromsø");
  }

  @Test
  void rejectsMalformedHeaderWithoutQuotingOrSendingIt() {
    assertThat(
            caller.expectFailure(
                caller.createGet(api.getUrl("/t"), new Header("X-Key", "hunter2\r\nX-Other: 1"))))
        .hasMessageContainingAll("X-Key", "line break")
        .hasMessageNotContaining("hunter2");
    assertThat(
            caller.expectFailure(
                caller.createGet(api.getUrl("/t"), new Header("Bearer hunter2", ""))))
        .hasMessageContaining("header's name")
        .hasMessageNotContaining("hunter2");
    assertThat(api.getRequests()).isEmpty();
  }

  private static byte[] compressGzip(byte[] content) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(bytes)) {
      out.write(content);
    }
    return bytes.toByteArray();
  }
}
