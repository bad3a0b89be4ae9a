package io.github.sparkrsd.runtime.net.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.common.io.Body;
import io.github.sparkrsd.runtime.common.io.Counters;
import io.github.sparkrsd.runtime.common.io.LocalFiles;
import io.github.sparkrsd.runtime.net.auth.HttpClientFactory;
import io.github.sparkrsd.runtime.net.http.Header;
import io.github.sparkrsd.runtime.net.http.Request;
import io.github.sparkrsd.runtime.net.http.RequestRedactor;
import io.github.sparkrsd.runtime.net.http.Response;
import io.github.sparkrsd.runtime.net.http.RsdHttpClient;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import okhttp3.HttpUrl;

/** Sends requests as one scan would. Options are names and values in turn. */
public final class TestClient {
  public final Counters counters = new Counters();
  public final Settings settings;
  public final RsdHttpClient http;

  public TestClient(String... options) {
    settings = createSettings(options);
    http = HttpClientFactory.createLocal(settings, new LocalFiles(), counters);
  }

  public static Settings createSettings(String... options) {
    Map<String, String> map = new HashMap<>();
    for (int i = 0; i < options.length; i += 2) {
      map.put(options[i], options[i + 1]);
    }
    return Settings.of(map);
  }

  public Request createGet(String url, Header... headers) {
    return Request.createGet(HttpUrl.get(url), List.of(headers), settings);
  }

  public Request createPost(String url, String body) {
    return new Request(
        "POST",
        HttpUrl.get(url),
        List.of(),
        body,
        "application/json",
        HttpUrl.get(url),
        Set.of(),
        settings);
  }

  public String readBody(String url) {
    return readBody(createGet(url));
  }

  /** The body of a successful response. */
  public String readBody(Request request) {
    Response response = http.sendRequest(request);
    try (Body body = response.body();
        InputStream in = body.openStream()) {
      if (!response.isSuccessful()) {
        throw RequestRedactor.createStatusError(request, response);
      }
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Reads the URL {@code count} times, from 24 threads. */
  public List<String> readConcurrently(String url, int count) {
    ExecutorService threads = Executors.newFixedThreadPool(24);
    try {
      List<CompletableFuture<String>> bodies =
          Stream.generate(() -> CompletableFuture.supplyAsync(() -> readBody(url), threads))
              .limit(count)
              .toList();
      CompletableFuture.allOf(bodies.toArray(CompletableFuture[]::new)).join();
      return bodies.stream().map(CompletableFuture::join).toList();
    } finally {
      threads.shutdownNow();
    }
  }

  public RsdException expectFailure(String url) {
    return expectFailure(createGet(url));
  }

  public RsdException expectFailure(Request request) {
    RsdException failure = catchThrowableOfType(RsdException.class, () -> readBody(request));
    assertThat(failure).as("the failure of " + request).isNotNull();
    return failure;
  }
}
