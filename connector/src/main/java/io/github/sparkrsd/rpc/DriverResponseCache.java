package io.github.sparkrsd.rpc;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.github.sparkrsd.runtime.net.http.Response;
import io.github.sparkrsd.runtime.net.http.ResponseCache;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Caches the responses that planning fetched, for all scans of the driver. If a response is evicted
 * or expires, its task sends the request again.
 */
final class DriverResponseCache {
  static final DriverResponseCache SHARED =
      new DriverResponseCache(64 << 20, Duration.ofMinutes(2));

  /** Estimated size of the key and headers, so that the count of empty bodies is bounded too. */
  private static final int ENTRY_OVERHEAD_BYTES = 2048;

  private record Key(long viewId, String name) {}

  private final AtomicLong viewIds = new AtomicLong();
  private final Cache<Key, Response> responses;

  DriverResponseCache(long maxBytes, Duration timeToLive) {
    responses =
        Caffeine.newBuilder()
            .maximumWeight(maxBytes)
            .weigher((Key key, Response response) -> estimateBytes(response))
            .expireAfterWrite(timeToLive)
            .executor(Runnable::run)
            .build();
  }

  /** Returns a view with a separate key space, for one scan. */
  ResponseCache createScanView() {
    long viewId = viewIds.incrementAndGet();
    return new ResponseCache() {
      @Override
      public void putResponse(String key, Response response) {
        if (response.body().getBytesIfInMemory() == null) {
          responses.invalidate(new Key(viewId, key));
        } else {
          responses.put(new Key(viewId, key), response);
        }
      }

      @Override
      public @Nullable Response takeResponse(String key) {
        return responses.asMap().remove(new Key(viewId, key));
      }
    };
  }

  private static int estimateBytes(Response response) {
    return (int) Math.min(Integer.MAX_VALUE, response.body().getSize() + ENTRY_OVERHEAD_BYTES);
  }
}
