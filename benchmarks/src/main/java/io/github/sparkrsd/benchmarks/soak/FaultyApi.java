package io.github.sparkrsd.benchmarks.soak;

import static io.github.sparkrsd.testing.Response.dropConnection;
import static io.github.sparkrsd.testing.Response.ofJson;
import static io.github.sparkrsd.testing.Response.ofStatus;
import static io.github.sparkrsd.testing.Response.ofText;

import io.github.sparkrsd.testing.MockApi;
import io.github.sparkrsd.testing.Request;
import io.github.sparkrsd.testing.Response;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/**
 * Serves the rows 0 to n - 1 in every paging style. A tenth of the attempts fail, chosen by the
 * seed, the URL and the attempt's number. Access tokens expire, and each refresh token works once.
 */
final class FaultyApi implements AutoCloseable {
  static final int TIMEOUT_SECONDS = 2;
  private static final int REQUESTS_PER_FAULT = 10;
  private static final int USES_PER_TOKEN = 200;

  private enum Fault {
    ERROR,
    UNAVAILABLE,
    REQUEST_TIMEOUT,
    RATE_LIMIT,
    DROP,
    TRUNCATE,
    STALL
  }

  private final MockApi api = new MockApi().withLatency(Duration.ofMillis(5));
  private final int rowCount;
  private final int pageSize;
  private final long seed;
  private final Map<String, Integer> attempts = new ConcurrentHashMap<>();
  private final AtomicInteger faultCount = new AtomicInteger();
  private int grantCount;
  private int remainingUses;

  FaultyApi(int rowCount, int pageSize, long seed) {
    this.rowCount = rowCount;
    this.pageSize = pageSize;
    this.seed = seed;
    api.onPath("/token", this::grantToken);
    api.onPath("/rows", request -> injectFault(request, createPage(request)));
    api.onPath(
        "/pages",
        request ->
            injectFault(
                request,
                ofJson(
                    Map.of(
                        "data",
                        IntStream.rangeClosed(1, getPageCount())
                            .mapToObj(id -> Map.of("id", id))
                            .toList()))));
  }

  String getUrl() {
    return api.getUrl();
  }

  Map<String, String> createCredentials() {
    return Map.of(
        "OAuthAccessTokenURL",
        api.getUrl("/token"),
        "OAuthClientId",
        UUID.randomUUID().toString(),
        "OAuthRefreshToken",
        "refresh-0");
  }

  int getRequestCount() {
    return api.getRequests().size();
  }

  int getFaultCount() {
    return faultCount.get();
  }

  private int getPageCount() {
    return (rowCount + pageSize - 1) / pageSize;
  }

  private Response createPage(Request request) {
    String cursor = request.getParam("cursor");
    int page =
        cursor == null
            ? request.getIntParam("page", 1)
            : ByteBuffer.wrap(Base64.getUrlDecoder().decode(cursor)).getInt();
    int from = request.getIntParam("offset", (page - 1) * pageSize);
    Map<String, Object> body = new LinkedHashMap<>();
    body.put(
        "data",
        IntStream.range(from, Math.min(rowCount, from + pageSize))
            .mapToObj(id -> Map.of("id", id, "name", Soak.createRowName(id)))
            .toList());
    body.put("pages", getPageCount());
    body.put("total", rowCount);
    if (page >= getPageCount()) {
      return ofJson(body);
    }
    if (request.getParam("links") != null) {
      return ofJson(body)
          .withHeader("Link", "</rows?links=header&page=" + (page + 1) + ">; rel=\"next\"");
    }
    body.put("next", "/rows?page=" + (page + 1));
    byte[] opaque =
        ByteBuffer.allocate(12)
            .putInt(page + 1)
            .putLong(new SplittableRandom(page).nextLong())
            .array();
    body.put("cursor", Base64.getUrlEncoder().encodeToString(opaque));
    return ofJson(body);
  }

  private Response injectFault(Request request, Response response) throws InterruptedException {
    if (!checkAccessToken(request)) {
      return ofStatus(401);
    }
    String url = request.uri().toString();
    SplittableRandom random =
        new SplittableRandom(
            seed * 1_000_003 + (url + "#" + attempts.merge(url, 1, Integer::sum)).hashCode());
    if (random.nextInt(REQUESTS_PER_FAULT) != 0) {
      return response;
    }
    faultCount.incrementAndGet();
    return switch (Fault.values()[random.nextInt(Fault.values().length)]) {
      case ERROR -> ofText("<html>error</html>").withStatus(500);
      case UNAVAILABLE -> ofStatus(503);
      case REQUEST_TIMEOUT -> ofStatus(408);
      case RATE_LIMIT -> ofStatus(429);
      case DROP -> dropConnection();
      case TRUNCATE -> response.withTruncatedBody();
      case STALL -> {
        TimeUnit.SECONDS.sleep(10L * TIMEOUT_SECONDS);
        yield dropConnection();
      }
    };
  }

  private synchronized boolean checkAccessToken(Request request) {
    return ("Bearer access-" + grantCount).equals(request.getHeader("Authorization"))
        && remainingUses-- > 0;
  }

  private synchronized Response grantToken(Request request) {
    if (!(request.body() + "&").contains("refresh_token=refresh-" + grantCount + "&")) {
      throw new AssertionError("A refresh token was reused");
    }
    grantCount++;
    remainingUses = USES_PER_TOKEN;
    return ofJson(
        Map.of("access_token", "access-" + grantCount, "refresh_token", "refresh-" + grantCount));
  }

  @Override
  public void close() {
    api.close();
  }
}
