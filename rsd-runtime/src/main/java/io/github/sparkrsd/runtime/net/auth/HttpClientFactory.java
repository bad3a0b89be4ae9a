package io.github.sparkrsd.runtime.net.auth;

import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.common.io.Counters;
import io.github.sparkrsd.runtime.common.io.FileAccess;
import io.github.sparkrsd.runtime.net.client.RetryingHttpClient;
import io.github.sparkrsd.runtime.net.http.RsdHttpClient;
import io.github.sparkrsd.runtime.net.keystore.KeyFileReader;
import io.github.sparkrsd.runtime.net.ratelimit.LocalRateLimiter;
import io.github.sparkrsd.runtime.net.ratelimit.RateLimiter;

/** Creates an {@link RsdHttpClient} that authenticates. */
public final class HttpClientFactory {
  private HttpClientFactory() {}

  /** Uses a rate limiter and a token manager in this JVM. */
  public static RsdHttpClient createLocal(Settings settings, FileAccess files, Counters counters) {
    return of(
        new LocalRateLimiter(settings), new TokenManager(files), KeyFileReader.of(files), counters);
  }

  public static RsdHttpClient of(
      RateLimiter rateLimiter, TokenProvider tokens, KeyFileReader keyFiles, Counters counters) {
    return new RetryingHttpClient(
        rateLimiter, new SignerFactory(tokens)::createSigner, keyFiles, counters);
  }
}
