package io.github.sparkrsd.runtime.net.http;

import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.Headers;
import org.jspecify.annotations.Nullable;

/** Parses the rate limit headers of a response. */
public final class RateLimitHeaders {
  /** Maximum accepted Retry-After delay, in milliseconds. A longer one fails the read. */
  public static final long MAX_WAIT_MILLIS = Duration.ofMinutes(65).toMillis();

  private static final List<String> PREFIXES =
      List.of("X-RateLimit-", "X-Rate-Limit-", "RateLimit-");
  private static final Pattern NUMBER = Pattern.compile("\\d{1,15}(\\.\\d+)?");
  private static final double MIN_EPOCH_SECONDS = 1e9;
  private static final double MIN_EPOCH_MILLIS = 1e12;
  private static final long DATE_HEADER_ERROR_MILLIS = 2000;

  private static final Comparator<RateLimitFeedback.Quota> STRICTEST_FIRST =
      Comparator.comparingInt(RateLimitFeedback.Quota::remaining)
          .thenComparingLong(quota -> -quota.resetMillis());
  private static final String ZENDESK_PREFIX = "Zendesk-RateLimit-";
  private static final Pattern QUOTED_STRING = Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"");

  /** A comma separates policies in IETF draft 09, but the keys of one policy in draft 07. */
  private static final Pattern POLICY_SEPARATOR = Pattern.compile(",(?!\\s*+\\w++=)");

  private static final Pattern REMAINING =
      Pattern.compile("(?:^|[,;\\s])(?:r|remaining)=([\\d.]++)");
  private static final Pattern RESET = Pattern.compile("(?:^|[,;\\s])(?:t|resets?)=([\\d.]++)");

  private RateLimitHeaders() {}

  public static RateLimitFeedback parseFeedback(int status, Headers headers) {
    long waitMillis = parseDelayMillis(headers.get("Retry-After"), headers);
    List<RateLimitFeedback.Quota> quotas = parseQuotas(headers);
    boolean exhausted = quotas.stream().anyMatch(each -> each.remaining() == 0);
    RateLimitFeedback.Quota quota =
        quotas.stream().filter(each -> each.resetMillis() >= 0).min(STRICTEST_FIRST).orElse(null);
    // Some servers, GitHub's among them, report a rate limit as 403.
    boolean rejected = status == 429 || (status == 403 && (exhausted || waitMillis >= 0));
    if (rejected && waitMillis < 0 && quota != null && quota.remaining() == 0) {
      waitMillis = quota.resetMillis();
    }
    // 501 Not Implemented is not retried, unless the response has Retry-After.
    boolean isFinal = status < 500 || (status == 501 && waitMillis < 0);
    RateLimitFeedback.Status feedbackStatus =
        rejected
            ? RateLimitFeedback.Status.REJECTED
            : isFinal ? RateLimitFeedback.Status.ACCEPTED : RateLimitFeedback.Status.UNKNOWN;
    return new RateLimitFeedback(feedbackStatus, waitMillis, quota);
  }

  /** Every reported quota. {@code resetMillis} is -1 where the server does not report it. */
  private static List<RateLimitFeedback.Quota> parseQuotas(Headers headers) {
    List<RateLimitFeedback.Quota> quotas = new ArrayList<>();
    for (String prefix : PREFIXES) {
      addQuota(quotas, headers.get(prefix + "Remaining"), headers.get(prefix + "Reset"), headers);
    }
    for (int i = 0; i < headers.size(); i++) {
      String name = headers.name(i);
      if (name.equalsIgnoreCase("RateLimit")
          || name.regionMatches(true, 0, ZENDESK_PREFIX, 0, ZENDESK_PREFIX.length())) {
        POLICY_SEPARATOR
            .splitAsStream(QUOTED_STRING.matcher(headers.value(i)).replaceAll(""))
            .forEach(
                policy ->
                    addQuota(
                        quotas, findValue(REMAINING, policy), findValue(RESET, policy), headers));
      }
    }
    return quotas;
  }

  private static void addQuota(
      List<RateLimitFeedback.Quota> quotas,
      @Nullable String remaining,
      @Nullable String reset,
      Headers headers) {
    if (remaining != null && NUMBER.matcher(remaining).matches()) {
      quotas.add(
          new RateLimitFeedback.Quota(
              (int) Double.parseDouble(remaining), parseDelayMillis(reset, headers)));
    }
  }

  private static @Nullable String findValue(Pattern parameter, String policy) {
    Matcher matcher = parameter.matcher(policy);
    return matcher.find() ? matcher.group(1) : null;
  }

  /** Parses delay seconds, epoch seconds, epoch milliseconds or a date. Otherwise returns -1. */
  private static long parseDelayMillis(@Nullable String text, Headers headers) {
    if (text == null) {
      return -1;
    }
    if (!NUMBER.matcher(text).matches()) {
      Instant date = parseDate(text);
      return date == null ? -1 : Math.max(0, date.toEpochMilli() - getServerTimeMillis(headers));
    }
    double number = Double.parseDouble(text);
    long millis = (long) Math.ceil(number < MIN_EPOCH_MILLIS ? number * 1000 : number);
    return number < MIN_EPOCH_SECONDS ? millis : Math.max(0, millis - getServerTimeMillis(headers));
  }

  /** An ISO 8601 time with an offset, or an HTTP date. */
  private static @Nullable Instant parseDate(String text) {
    try {
      return OffsetDateTime.parse(text).toInstant();
    } catch (DateTimeParseException notIso8601) {
      return new Headers.Builder().addUnsafeNonAscii("Date", text).build().getInstant("Date");
    }
  }

  private static long getServerTimeMillis(Headers headers) {
    long localMillis = System.currentTimeMillis();
    Instant serverTime = headers.getInstant("Date");
    return serverTime != null
            && Math.abs(serverTime.toEpochMilli() - localMillis) > DATE_HEADER_ERROR_MILLIS
        ? serverTime.toEpochMilli()
        : localMillis;
  }
}
