package io.github.sparkrsd.runtime.net.client;

import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.common.io.TextDecoder;
import io.github.sparkrsd.runtime.net.http.HttpOptions;
import io.github.sparkrsd.runtime.net.http.RateLimitFeedback;
import io.github.sparkrsd.runtime.net.http.RateLimitHeaders;
import io.github.sparkrsd.runtime.net.http.Response;
import java.io.IOException;
import java.util.Set;
import java.util.regex.Pattern;
import okhttp3.Headers;
import org.jspecify.annotations.Nullable;

/** Decides which responses are retried, from the status, the headers, the body and the options. */
record RetryConditions(Set<Integer> statusCodes, @Nullable Pattern bodyPattern) {
  private static final int MAX_SEARCHED_BYTES = 4 << 20;

  /** Does not match "corporate limit", nor a JSON key such as "rate_limit_remaining". */
  private static final Pattern RATE_LIMIT_TEXT =
      Pattern.compile(
          "(?:(?:(?<![A-Za-z])(?i:rate)|Rate)[ _-]?(?i:limit)"
              + "|(?i:too[ _-]?many[ _-]?requests|request[ _-]?limit[ _-]?(?:exceeded|reached)|throttl(?:ed|ing)))"
              + "(?![\\w-]*+\"\\s*+:(?!\\s*+true))");

  static RetryConditions of(Settings settings) {
    return new RetryConditions(
        settings.findValue(HttpOptions.RETRY_STATUS_CODES).orElse(Set.of()),
        settings.findValue(HttpOptions.RETRY_RESPONSE_PATTERN).orElse(null));
  }

  /** Any status but {@code ACCEPTED} means that the response is not final. */
  RateLimitFeedback classifyResponse(Response response, Headers headers) {
    int status = response.status();
    boolean namesRateLimit = status == 403 && bodyContains(response, RATE_LIMIT_TEXT);
    RateLimitFeedback outcome =
        RateLimitHeaders.parseFeedback(namesRateLimit ? 429 : status, headers);
    return outcome.status() == RateLimitFeedback.Status.ACCEPTED
            && (status == 408 || statusCodes.contains(status) || matchesBodyPattern(response))
        ? new RateLimitFeedback(
            RateLimitFeedback.Status.UNKNOWN, outcome.waitMillis(), outcome.quota())
        : outcome;
  }

  boolean matchesBodyPattern(Response response) {
    try {
      return bodyPattern != null && bodyContains(response, bodyPattern);
    } catch (StackOverflowError e) {
      throw RsdException.ofFatal(
          "Option retryResponsePattern recurses too deeply on a response. Replace a repeated group such as (.|\\n)* with a character class.");
    }
  }

  /** Undecodable bytes are replaced: the text is only searched, and a body may be binary. */
  private static boolean bodyContains(Response response, Pattern pattern) {
    try {
      return pattern
          .matcher(TextDecoder.readPrefix(response.body(), null, MAX_SEARCHED_BYTES))
          .find();
    } catch (IOException e) {
      throw RsdException.ofFatal("A buffered response body cannot be read.").withCause(e);
    }
  }
}
