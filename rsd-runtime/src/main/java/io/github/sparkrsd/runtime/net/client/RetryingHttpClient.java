package io.github.sparkrsd.runtime.net.client;

import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.common.io.Body;
import io.github.sparkrsd.runtime.common.io.Counters;
import io.github.sparkrsd.runtime.common.util.Threads;
import io.github.sparkrsd.runtime.net.http.RateLimitFeedback;
import io.github.sparkrsd.runtime.net.http.Request;
import io.github.sparkrsd.runtime.net.http.RequestRedactor;
import io.github.sparkrsd.runtime.net.http.Response;
import io.github.sparkrsd.runtime.net.http.RsdHttpClient;
import io.github.sparkrsd.runtime.net.keystore.KeyFileReader;
import io.github.sparkrsd.runtime.net.ratelimit.RateLimiter;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import okhttp3.Cookie;

/**
 * {@link RsdHttpClient} over OkHttp. Redirects wrap retries, which wrap the permit and the
 * credentials.
 */
public final class RetryingHttpClient implements RsdHttpClient {
  private static final int MAX_REDIRECTS = 20;
  private static final Executor API_EXECUTOR = Threads.createSharedPool("rsd-http");

  private final RateLimiter rateLimiter;
  private final Function<Request, Signer> signers;
  private final OkHttpClientCache clientCache;
  private final Counters counters;
  private final Executor executor;
  private final Set<Attempt> runningAttempts = ConcurrentHashMap.newKeySet();
  private final Set<String> respondingHosts = ConcurrentHashMap.newKeySet();
  private final CountDownLatch aborted = new CountDownLatch(1);

  /** {@code signers} is called only for requests to a trusted origin. */
  public RetryingHttpClient(
      RateLimiter rateLimiter,
      Function<Request, Signer> signers,
      KeyFileReader keyFiles,
      Counters counters) {
    this(rateLimiter, signers, keyFiles, counters, API_EXECUTOR);
  }

  /** {@code executor} runs the attempts. A sender that a signer calls needs one of its own. */
  public RetryingHttpClient(
      RateLimiter rateLimiter,
      Function<Request, Signer> signers,
      KeyFileReader keyFiles,
      Counters counters,
      Executor executor) {
    this(
        rateLimiter,
        signers,
        new OkHttpClientCache(keyFiles, ProxyEnvironment.SYSTEM),
        counters,
        executor);
  }

  RetryingHttpClient(
      RateLimiter rateLimiter,
      Function<Request, Signer> signers,
      OkHttpClientCache transports,
      Counters counters,
      Executor executor) {
    this.executor = executor;
    this.rateLimiter = rateLimiter;
    this.signers = signers;
    this.clientCache = transports;
    this.counters = counters;
  }

  @Override
  public Response sendRequest(Request request) {
    return sendRequest(request, Set.of());
  }

  /** {@code unprocessedStatuses} are further statuses after which the request had no effect. */
  public Response sendRequest(Request request, Set<Integer> unprocessedStatuses) {
    Request currentRequest = request;
    RedirectCookies cookies = new RedirectCookies();
    boolean wasResent = false;
    for (int redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      Response response =
          sendWithRetries(
              currentRequest, cookies.getCookies(currentRequest.url()), unprocessedStatuses);
      String location = Redirects.getLocation(response);
      if (location == null) {
        return cookies.addSetCookieHeaders(wasResent ? response.markResent() : response);
      }
      wasResent |= response.wasResent();
      response.body().close();
      cookies.storeCookies(currentRequest.url(), response);
      currentRequest = Redirects.createRedirectRequest(currentRequest, response, location);
    }
    throw RsdException.ofScript(
        RequestRedactor.describeRequest(request)
            + " was redirected more than "
            + MAX_REDIRECTS
            + " times.");
  }

  @Override
  public void abortRequests() {
    aborted.countDown();
    runningAttempts.forEach(Attempt::cancelExchange);
  }

  private Response sendWithRetries(
      Request request, List<Cookie> cookies, Set<Integer> unprocessedStatuses) {
    Signer signer = request.isTrustedOrigin(request.url()) ? signers.apply(request) : Signer.NONE;
    Attempt.PreparedRequest plan =
        new Attempt.PreparedRequest(
            request,
            OkHttpRequestFactory.buildRequest(request, cookies),
            clientCache.getClient(request),
            signer,
            RetryConditions.of(request.settings()));
    RetryPolicy retryPolicy = new RetryPolicy(request, unprocessedStatuses);
    Attempt.Result result = executeAttempt(plan, retryPolicy, RateLimiter.Priority.NORMAL);
    boolean wasResent = false;
    while (true) {
      if (result instanceof Attempt.Completed completed) {
        respondingHosts.add(request.url().host());
        if (RetryPolicy.isFinal(completed)) {
          return wasResent ? completed.response().markResent() : completed.response();
        }
        wasResent |= completed.feedback().status() == RateLimitFeedback.Status.UNKNOWN;
        long delayMillis;
        try (Body unused = completed.response().body()) {
          delayMillis = retryPolicy.getRetryDelayMillis(completed);
        }
        counters.addAmount(
            Counters.Counter.THROTTLED_MILLIS,
            completed.feedback().waitMillis() > 0 ? delayMillis : 0);
        sleepUnlessAborted(delayMillis);
      } else {
        Attempt.IoFailure ioFailure = (Attempt.IoFailure) result;
        wasResent |= ioFailure.sent();
        sleepUnlessAborted(retryPolicy.getRetryDelayMillis(ioFailure, respondingHosts));
      }
      counters.addAmount(Counters.Counter.RETRIES, 1);
      result = executeAttempt(plan, retryPolicy, RateLimiter.Priority.HIGH);
    }
  }

  private Attempt.Result executeAttempt(
      Attempt.PreparedRequest plan, RetryPolicy retryPolicy, RateLimiter.Priority priority) {
    if (isAborted() || Thread.currentThread().isInterrupted()) {
      throw RsdException.ofCancellation();
    }
    Attempt attempt =
        new Attempt(
            plan,
            retryPolicy.needsNewConnection(),
            rateLimiter.forOrigin(plan.request().url()).requestPermit(priority),
            counters,
            this::isAborted);
    runningAttempts.add(attempt);
    if (isAborted()) {
      attempt.cancelExchange();
    }
    return attempt.awaitResult(executor, () -> runningAttempts.remove(attempt));
  }

  private boolean isAborted() {
    return aborted.getCount() == 0;
  }

  private void sleepUnlessAborted(long millis) {
    try {
      if (aborted.await(millis, TimeUnit.MILLISECONDS)) {
        throw RsdException.ofCancellation();
      }
    } catch (InterruptedException e) {
      throw RsdException.ofInterrupt();
    }
  }
}
