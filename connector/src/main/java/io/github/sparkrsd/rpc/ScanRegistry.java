package io.github.sparkrsd.rpc;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The driver's active scans. Spark does not signal the end of a scan, so the values are weak. */
final class ScanRegistry {
  private static final AtomicLong IDS = new AtomicLong();
  private static final Cache<Long, ScanState> STATES =
      Caffeine.newBuilder().weakValues().executor(Runnable::run).build();

  private ScanRegistry() {}

  static long registerScan(ScanState state) {
    long id = IDS.incrementAndGet();
    STATES.put(id, state);
    return id;
  }

  static @Nullable ScanState findScan(long id) {
    return STATES.getIfPresent(id);
  }
}
