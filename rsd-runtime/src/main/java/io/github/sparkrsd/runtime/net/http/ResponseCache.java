package io.github.sparkrsd.runtime.net.http;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Hands a response that planning fetched to the task that needs it, once. */
public interface ResponseCache {
  void putResponse(String key, Response response);

  /**
   * Null if it was never responses or is already taken; the caller then sends the request itself.
   */
  @Nullable Response takeResponse(String key);

  static ResponseCache createInMemory() {
    Map<String, Response> responses = new ConcurrentHashMap<>();
    return new ResponseCache() {
      @Override
      public void putResponse(String key, Response response) {
        responses.put(key, response);
      }

      @Override
      public @Nullable Response takeResponse(String key) {
        return responses.remove(key);
      }
    };
  }
}
