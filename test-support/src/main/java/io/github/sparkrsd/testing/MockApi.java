package io.github.sparkrsd.testing;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** An HTTP server on a free loopback port that records its requests and their peak concurrency. */
public final class MockApi implements AutoCloseable {
  static {
    // Without it every small response waits 40 ms for a delayed acknowledgement.
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  /** Returns the response to a request. It is called concurrently. */
  @FunctionalInterface
  public interface Handler {
    Response handleRequest(Request request) throws Exception;
  }

  private record Route(List<String> segments, Handler handler) {
    boolean matchesPath(List<String> path) {
      return path.size() == segments.size()
          && IntStream.range(0, path.size())
              .allMatch(i -> segments.get(i).equals("*") || segments.get(i).equals(path.get(i)));
    }
  }

  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Deque<Route> routes = new ConcurrentLinkedDeque<>();
  private final Queue<Request> requests = new ConcurrentLinkedQueue<>();
  private final Queue<Throwable> handlerFailures = new ConcurrentLinkedQueue<>();
  private final AtomicInteger inFlight = new AtomicInteger();
  private final AtomicInteger peakInFlight = new AtomicInteger();
  private volatile Duration latency = Duration.ZERO;

  public MockApi() {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 512);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext("/", this::serveExchange);
    server.setExecutor(threads);
    server.start();
  }

  /**
   * Adds a route for {@code path}, in which {@code *} matches one segment. The latest matching
   * route is used.
   */
  public MockApi onPath(String path, Handler handler) {
    routes.addFirst(new Route(List.of(path.substring(1).split("/", -1)), handler));
    return this;
  }

  public MockApi onPath(String path, Response response) {
    return onPath(path, request -> response);
  }

  /** Delays every response. */
  public MockApi withLatency(Duration delay) {
    latency = delay;
    return this;
  }

  /** The base URL, without a trailing slash. */
  public String getUrl() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  public String getUrl(String path) {
    return getUrl() + path;
  }

  /** The requests so far, in order of arrival. */
  public List<Request> getRequests() {
    return List.copyOf(requests);
  }

  /** The maximum number of requests that were in flight at once. */
  public int getPeakConcurrency() {
    return peakInFlight.get();
  }

  public void clearRequests() {
    requests.clear();
    peakInFlight.set(0);
  }

  /** Stops the server, and fails if a handler threw: a retry could have hidden that. */
  @Override
  public void close() {
    Throwable failure = handlerFailures.peek();
    server.stop(0);
    threads.shutdownNow();
    if (failure != null) {
      throw new AssertionError("A handler of the mock API failed", failure);
    }
  }

  private void serveExchange(HttpExchange exchange) throws IOException {
    Request request = Request.of(exchange);
    requests.add(request);
    routeRequest(request).sendTo(exchange);
  }

  private Response routeRequest(Request request) {
    peakInFlight.accumulateAndGet(inFlight.incrementAndGet(), Math::max);
    try {
      Thread.sleep(latency.toMillis());
      List<String> path = request.getPathSegments();
      for (Route route : routes) {
        if (route.matchesPath(path)) {
          return route.handler().handleRequest(request);
        }
      }
      return Response.ofText("No handler for " + request.getPath()).withStatus(404);
    } catch (InterruptedException e) {
      return Response.dropConnection();
    } catch (Exception | AssertionError e) {
      handlerFailures.add(e);
      return Response.ofText(e.toString()).withStatus(500);
    } finally {
      inFlight.decrementAndGet();
    }
  }
}
