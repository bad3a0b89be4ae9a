package io.github.sparkrsd.runtime.net.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.regex.Pattern;
import okhttp3.Headers;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RateLimitHeadersTest {
  /** Epoch second 1,600,000,000, so also a clock that is far from ours. */
  private static final String DATE = "Sun, 13 Sep 2020 12:26:40 GMT";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      429 | Retry-After: 7                                              | REJECTED  | 7000
      429 | Retry-After: 0.25                                           | REJECTED  | 250
      429 | Retry-After: Sun, 13 Sep 2020 12:27:00 GMT                  | REJECTED  | 20000
      429 | Retry-After: soon                                           | REJECTED  | -1
      429 | X-RateLimit-Remaining: 0; X-RateLimit-Reset: 30             | REJECTED  | 30000
      429 | x-rate-limit-remaining: 0; x-rate-limit-reset: 1600000005   | REJECTED  | 5000
      429 | RateLimit-Remaining: 0; RateLimit-Reset: 1600000000500      | REJECTED  | 500
      403 | X-RateLimit-Remaining: 0; X-RateLimit-Reset: 1599999999     | REJECTED  | 0
      403 | X-RateLimit-Remaining: 9; X-RateLimit-Reset: 30             | ACCEPTED | -1
      403 | X-RateLimit-Remaining: 0                                    | REJECTED  | -1
      429 | X-RateLimit-Remaining: 0; X-RateLimit-Reset: 2020-09-13T12:27Z | REJECTED | 20000
      429 | X-Rate-Limit-Remaining: 0; RateLimit-Remaining: 0; RateLimit-Reset: 4 | REJECTED | 4000
      429 | Zendesk-RateLimit-Tickets: total=9;remaining=0;resets=41    | REJECTED  | 41000
      429 | RateLimit: limit=10, remaining=0, reset=6                   | REJECTED  | 6000
      403 | RateLimit: "day";r=7;t=900, "a,r=1";r=0;t=8, "s";r=0;t=1    | REJECTED  | 8000
      403 | RateLimit: "day";r=7;t=900                                  | ACCEPTED | -1
      501 | Server: any                                                 | ACCEPTED | -1
      501 | Retry-After: 2                                              | UNKNOWN  | 2000
      503 | Retry-After: 2                                              | UNKNOWN  | 2000
      """)
  void parsesStatusAndDelay(
      int code, String lines, RateLimitFeedback.Status verdict, long waitMillis) {
    Headers.Builder headers = new Headers.Builder().add("Date", DATE);
    Pattern.compile("; ").splitAsStream(lines).forEach(headers::add);
    RateLimitFeedback outcome = RateLimitHeaders.parseFeedback(code, headers.build());

    assertThat(outcome.status()).isEqualTo(verdict);
    assertThat(outcome.waitMillis()).isEqualTo(waitMillis);
  }
}
