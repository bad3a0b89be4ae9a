package io.github.sparkrsd.runtime.operation.paging;

import io.github.sparkrsd.runtime.net.http.Request;
import java.util.Objects;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** Prefetches the next URLs of a chain whose numbers advance by constant steps. */
final class NextUrlPredictor {
  private final PageFetcher fetcher;
  private String previousUrl = "";
  private @Nullable NumberProgression progression;

  /** The number of consecutive requests that advanced by the same steps. */
  private int streakLength;

  NextUrlPredictor(PageFetcher fetcher) {
    this.fetcher = fetcher;
  }

  /** Records the chain's next request. Returns it with its advancing numbers not redacted. */
  Request recordRequest(Request request) {
    String url = request.url().toString();
    NumberProgression next = NumberProgression.of(previousUrl, url, 1);
    boolean hasSameSteps =
        next != null && progression != null && next.steps().equals(progression.steps());
    streakLength = next == null ? 0 : hasSameSteps ? streakLength + 1 : 1;
    previousUrl = url;
    progression = next;
    if (!fetcher.isPrefetched(request)) {
      fetcher.cancelPrefetches();
    }
    return next == null
        ? request
        : Objects.requireNonNullElse(next.advanceUrl(request, 0), request);
  }

  /**
   * Prefetches the successors of the last recorded request: more of them, the longer the streak.
   *
   * @param certainCount how many of the current prefetches are not speculative
   * @param maxCount the number of pages that are expected after the request
   * @param lastUrl the URL of the last page, if the server reported it
   */
  void prefetchPages(Request request, int certainCount, long maxCount, @Nullable HttpUrl lastUrl) {
    int count = (int) Math.min(maxCount, streakLength < 2 ? 0 : 2L * streakLength - 2);
    for (int distance = fetcher.getPrefetchCount() - certainCount + 1;
        distance <= count && progression != null;
        distance++) {
      Request before = lastUrl == null ? null : progression.advanceUrl(request, distance - 1);
      Request predicted = progression.advanceUrl(request, distance);
      if (predicted == null
          || (before != null && before.url().equals(lastUrl))
          || !fetcher.tryPrefetch(predicted, true)) {
        return;
      }
    }
  }
}
