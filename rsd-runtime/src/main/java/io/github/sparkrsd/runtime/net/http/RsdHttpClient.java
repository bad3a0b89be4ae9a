package io.github.sparkrsd.runtime.net.http;

import io.github.sparkrsd.runtime.common.error.Location;

/** Sends the requests of one task, or of the planning of one scan. Safe for many threads. */
public interface RsdHttpClient {
  /**
   * Waits for a permit, signs, sends, follows redirects and retries. Interrupting the thread stops
   * the waiting and the retries, while an attempt in flight keeps its permit until it ends.
   *
   * @return the whole response, also for a 4xx status that is not retried; the caller closes its
   *     body
   * @throws RsdException when the retries are exhausted or a limit is exceeded
   */
  Response sendRequest(Request request);

  /** The client for the requests of the {@code api:call} at {@code location}. */
  default RsdHttpClient forCall(Location location) {
    return this;
  }

  /** Cancels the requests in flight, and rejects further ones. */
  void abortRequests();
}
