package io.github.sparkrsd.runtime.common.util;

import org.slf4j.Logger;

/** Logs each warning once, because Spark opens a table several times for one query. */
public final class OnceLogger {
  private static final BoundedCache<String, Boolean> LOGGED = new BoundedCache<>(10_000);

  private OnceLogger() {}

  public static void warnOnce(Logger log, String warning) {
    LOGGED.getOrLoad(
        warning,
        text -> {
          log.warn(text);
          return true;
        });
  }
}
