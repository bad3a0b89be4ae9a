package io.github.sparkrsd.runtime.operation.paging;

import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.common.util.Threads;
import io.github.sparkrsd.runtime.net.http.Request;
import io.github.sparkrsd.runtime.net.http.Response;
import io.github.sparkrsd.runtime.net.http.RsdHttpClient;
import io.github.sparkrsd.runtime.operation.Invocation;
import io.github.sparkrsd.runtime.operation.ReusableResponses;
import io.github.sparkrsd.runtime.operation.ScanRuntime;
import io.github.sparkrsd.runtime.operation.response.BodySource;
import io.github.sparkrsd.runtime.operation.response.ResponseClassifier;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import okio.ByteString;

/**
 * Sends the requests of one sequence of pages. A prefetched response serves only its own request.
 */
public final class PageFetcher implements AutoCloseable {
  private static final long MAX_PREFETCHED_BYTES = 32 << 20;

  private record Prefetch(
      Request request,
      CompletableFuture<Response> response,
      FutureTask<?> task,
      boolean isSpeculative) {}

  private final ScanRuntime scan;
  private final RsdHttpClient http;
  private final ResponseClassifier classifier;
  private final ReusableResponses reusableResponses;
  private final Map<String, Prefetch> prefetches = new LinkedHashMap<>();
  private long maxBodyBytes = 1;

  PageFetcher(PagedResource resource) {
    this.scan = resource.getCall().scan();
    this.http = scan.getHttpClient(resource.getCall().traits().location());
    this.classifier = resource.getClassifier();
    this.reusableResponses = resource.getCall().state().getReusableResponses();
  }

  /** Equal for requests that a server cannot distinguish. Hashed, since it may travel in a task. */
  public static String computeKey(Request request) {
    Settings settings = request.settings();
    String whole =
        String.join(
            "\n",
            request.method(),
            request.url().toString(),
            request.headers().toString(),
            request.body(),
            settings.getRawValue("authscheme"),
            settings.getRawValue("user"),
            settings.getRawValue("password"));
    return ByteString.encodeUtf8(whole).sha256().base64();
  }

  /** Uses a prefetched or cached response if there is one. */
  public Response fetchResponse(Invocation call, Request request) {
    String key = computeKey(request);
    Prefetch prefetch = prefetches.remove(key);
    ReusableResponses reusable = call.state().getReusableResponses();
    Response response;
    if (prefetch != null) {
      scan.getConcurrencyController().releasePrefetchSlot(prefetch.isSpeculative());
      response = Threads.awaitResult(prefetch.response());
    } else {
      response = loadResponse(request, key, reusable);
    }
    if (call.traits().isCountRequest()
        && request.method().equals("GET")
        && response.isSuccessful()
        && response.body().getBytesIfInMemory() != null) {
      reusable.putFirstResponse(key, response);
    }
    scan.recordResponse();
    maxBodyBytes = Math.max(maxBodyBytes, response.body().getSize());
    return response;
  }

  /** Always sends the request. Safe on any thread. */
  Response sendRequest(Request request) {
    return classifier.awaitResponse(request, http);
  }

  /** Caches a response that planning has fetched, for the task that needs the page. */
  public void cacheResponse(Page page) {
    if (page.getResponse().body().getBytesIfInMemory() != null) {
      reusableResponses.shareResponse(
          computeKey(page.getRequest()), page.getResponse(), scan.getServices().responseCache());
    }
  }

  private Response loadResponse(Request request, String key, ReusableResponses reusable) {
    Response response = reusable.takeResponse(key, scan.getServices().responseCache());
    return response != null ? response : sendRequest(request);
  }

  int getPrefetchCount() {
    return prefetches.size();
  }

  boolean isPrefetched(Request request) {
    return prefetches.containsKey(computeKey(request));
  }

  boolean hasReceived(Request request) {
    Prefetch prefetch = prefetches.get(computeKey(request));
    return prefetch != null && prefetch.response().isDone();
  }

  /** Those of the next {@code count} prefetches that have received a successful response. */
  List<BodySource> getReceivedBodies(int count) {
    return prefetches.values().stream()
        .limit(count)
        .filter(prefetch -> prefetch.response().isDone())
        .filter(prefetch -> !prefetch.response().isCompletedExceptionally())
        .filter(prefetch -> prefetch.response().join().isSuccessful())
        .map(prefetch -> BodySource.of(prefetch.request(), prefetch.response().join()))
        .toList();
  }

  /** Starts a request early if there is capacity. A speculative one may turn out to be unneeded. */
  public boolean tryPrefetch(Request request, boolean isSpeculative) {
    boolean isAllowed =
        (!isSpeculative || request.method().equals("GET"))
            && (prefetches.isEmpty() || prefetches.size() < MAX_PREFETCHED_BYTES / maxBodyBytes);
    if (!isAllowed || !scan.getConcurrencyController().tryAcquirePrefetchSlot(isSpeculative)) {
      return false;
    }
    String key = computeKey(request);
    CompletableFuture<Response> response = new CompletableFuture<>();
    FutureTask<?> task =
        new FutureTask<>(
            () -> completeFuture(response, () -> loadResponse(request, key, reusableResponses)),
            null);
    prefetches.put(key, new Prefetch(request, response, task, isSpeculative));
    scan.submitTask(task);
    return true;
  }

  static <T> void completeFuture(CompletableFuture<T> future, Supplier<T> work) {
    try {
      future.complete(work.get());
    } catch (RuntimeException | Error e) {
      future.completeExceptionally(e);
    }
  }

  void cancelPrefetches() {
    for (Prefetch prefetch : prefetches.values()) {
      scan.getConcurrencyController().releasePrefetchSlot(false);
      prefetch.task().cancel(true);
      var unused = prefetch.response().thenAccept(response -> response.body().close());
    }
    prefetches.clear();
  }

  @Override
  public void close() {
    cancelPrefetches();
  }
}
