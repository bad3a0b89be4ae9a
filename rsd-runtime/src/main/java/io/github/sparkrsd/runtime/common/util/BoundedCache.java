package io.github.sparkrsd.runtime.common.util;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.Objects;
import java.util.function.Function;

/** A thread-safe cache with a maximum entry count. Eviction runs on the calling thread. */
public final class BoundedCache<K, V> {
  private final Cache<K, V> cache;

  public BoundedCache(int maxEntryCount) {
    cache = Caffeine.newBuilder().maximumSize(maxEntryCount).executor(Runnable::run).build();
  }

  /** Returns the cached value of {@code key}, or caches the result of {@code loader}. */
  public V getOrLoad(K key, Function<K, V> loader) {
    return Objects.requireNonNull(cache.get(key, loader));
  }
}
