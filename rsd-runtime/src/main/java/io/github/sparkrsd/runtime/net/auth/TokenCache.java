package io.github.sparkrsd.runtime.net.auth;

import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.common.util.Threads;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Caches a token for one task, so that the provider is not called for each request. */
public final class TokenCache {
  /** A token, and whether the API has accepted or rejected it. */
  static final class CachedToken {
    final String value;
    final boolean fresh;
    private final long receivedAt = System.nanoTime();
    private final long validNanos;
    volatile boolean wasAccepted;
    volatile boolean rejected;

    private CachedToken(TokenProvider.Token token) {
      value = token.value();
      fresh = token.fresh();

      validNanos = TimeUnit.MILLISECONDS.toNanos(token.validMillis());
    }
  }

  private record Failure(RsdException error, long failedAtNanos) {}

  private final TokenProvider tokenProvider;
  private final Lock lock = new ReentrantLock();
  private @Nullable CachedToken cachedToken;
  private @Nullable Failure failure;

  public TokenCache(TokenProvider owner) {
    this.tokenProvider = owner;
  }

  CachedToken getCurrentToken(Settings settings) {
    long requestedAt = System.nanoTime();
    Threads.acquireLock(lock);
    try {
      if (cachedToken != null
          && !cachedToken.rejected
          && requestedAt - cachedToken.receivedAt < cachedToken.validNanos) {
        return cachedToken;
      }
      // Threads that waited for the lock during a failed grant rethrow its error.
      if (failure != null && failure.failedAtNanos() - requestedAt > 0) {
        throw failure.error();
      }
      try {
        cachedToken =
            new CachedToken(
                tokenProvider.getToken(
                    settings,
                    cachedToken != null && cachedToken.rejected ? cachedToken.value : null));
        return cachedToken;
      } catch (RsdException e) {
        failure = new Failure(e, System.nanoTime());
        throw e;
      }
    } finally {
      lock.unlock();
    }
  }
}
