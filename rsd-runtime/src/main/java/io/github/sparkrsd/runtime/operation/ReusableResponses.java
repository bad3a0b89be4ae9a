package io.github.sparkrsd.runtime.operation;

import io.github.sparkrsd.runtime.net.http.Response;
import io.github.sparkrsd.runtime.net.http.ResponseCache;
import java.io.Serializable;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Responses that a count request or planning has fetched, for the call that would send the same
 * requests. Each is used once. A serialized copy has only the keys of those in the driver's cache.
 */
public final class ReusableResponses implements Serializable {
  private static final long serialVersionUID = 1L;

  private final transient Map<String, Response> localResponses = new ConcurrentHashMap<>();

  @SuppressWarnings("serial") // The key set of a ConcurrentHashMap is serializable.
  private final Set<String> sharedKeys = ConcurrentHashMap.newKeySet();

  /** Caches a count request's response, unless an earlier page of that call is cached. */
  public void putFirstResponse(String key, Response response) {
    if (localResponses.isEmpty()) {
      localResponses.put(key, response);
    }
  }

  /** Caches a response for a task on any machine. */
  public void shareResponse(String key, Response response, ResponseCache driverCache) {
    driverCache.putResponse(key, response);
    sharedKeys.add(key);
  }

  /** Makes the responses of {@link #putFirstResponse} available to a task on any machine. */
  public void shareLocalResponses(ResponseCache driverCache) {
    localResponses.forEach((key, response) -> shareResponse(key, response, driverCache));
    localResponses.clear();
  }

  /** Removes and returns a response. Null if the caller must send the request. */
  public @Nullable Response takeResponse(String key, ResponseCache driverCache) {
    return sharedKeys.remove(key) ? driverCache.takeResponse(key) : localResponses.remove(key);
  }

  /** Deserialization leaves {@code localResponses} null. */
  private Object readResolve() {
    ReusableResponses copy = new ReusableResponses();
    copy.sharedKeys.addAll(sharedKeys);
    return copy;
  }
}
