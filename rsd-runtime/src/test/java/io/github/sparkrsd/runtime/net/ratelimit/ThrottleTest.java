package io.github.sparkrsd.runtime.net.ratelimit;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sparkrsd.runtime.net.http.RateLimitFeedback;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs whole reads against model servers, in simulated time. */
class ThrottleTest {
  private static final long MILLI = 1_000_000;
  private static final long SECOND = 1000 * MILLI;
  private static final int REQUESTS = 1000;
  private static final int MAX_REJECTIONS = REQUESTS / 10 + 2 * 16;
  private static final RateLimitFeedback ACCEPTED =
      new RateLimitFeedback(RateLimitFeedback.Status.ACCEPTED, -1, null);
  private static final RateLimitFeedback REJECTED =
      new RateLimitFeedback(RateLimitFeedback.Status.REJECTED, -1, null);

  private interface Server {
    RateLimitFeedback createFeedback(long now, long working);
  }

  private record SimulatedRequest(long start, long end, RateLimitFeedback feedback) {
    boolean isAccepted() {
      return feedback.status() == RateLimitFeedback.Status.ACCEPTED;
    }
  }

  private record SimulationResult(List<SimulatedRequest> requests) {
    long countRejections() {
      return requests.stream().filter(flight -> !flight.isAccepted()).count();
    }

    double getDurationSeconds() {
      return (double) requests.get(requests.size() - 1).end() / SECOND;
    }
  }

  @Test
  void requestsPerSecondIsEvenAndUsedInFull() {
    List<SimulatedRequest> flights =
        simulateRead(SECOND / 50, 30, (now, working) -> ACCEPTED).requests();
    for (int i = 1; i < flights.size(); i++) {
      assertThat(flights.get(i).start() - flights.get(i - 1).start()).isEqualTo(SECOND / 50);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 12})
  void adaptsToConcurrencyLimit(int slots) {
    SimulationResult run =
        simulateRead(0, 50, (now, working) -> working < slots ? ACCEPTED : REJECTED);
    assertThat(run.countRejections()).isLessThan(MAX_REJECTIONS);
    assertThat(run.getDurationSeconds()).isLessThan(1.1 * REQUESTS * 0.05 / slots);
  }

  @ParameterizedTest
  @CsvSource({"10, 1, 2", "50, 1, 2", "50, 10, 2", "20, 20, 50", "100, 20, 50"})
  void adaptsToTokenBucket(int perSecond, int burst, int latency) {
    double[] tokens = {burst};
    long[] filledAt = {0};
    SimulationResult run =
        simulateRead(
            0,
            latency,
            (now, working) -> {
              tokens[0] =
                  Math.min(burst, tokens[0] + (double) (now - filledAt[0]) * perSecond / SECOND);
              filledAt[0] = now;
              if (tokens[0] < 1) {
                return REJECTED;
              }
              tokens[0]--;
              return ACCEPTED;
            });
    assertThat(run.countRejections()).isLessThan(MAX_REJECTIONS);
    assertThat(run.getDurationSeconds()).isLessThan(1.6 * REQUESTS / perSecond);
  }

  @ParameterizedTest
  @CsvSource({
    "5, 2, wait",
    "20, 2, wait",
    "20, 50, silent",
    "50, 2, silent",
    "100, 50, wait",
    "10, 50, quota",
    "100, 50, quota"
  })
  void adaptsToFixedWindow(int perSecond, int latency, String tells) {
    Map<Long, Integer> used = new HashMap<>();
    SimulationResult run =
        simulateRead(
            0,
            latency,
            (now, working) -> {
              int remaining = perSecond - used.merge(now / SECOND, 1, Integer::sum);
              long reset = 1 + (SECOND - now % SECOND) / MILLI;
              RateLimitFeedback.Quota quota =
                  tells.equals("quota")
                      ? new RateLimitFeedback.Quota(Math.max(0, remaining), reset)
                      : null;
              return remaining >= 0
                  ? new RateLimitFeedback(RateLimitFeedback.Status.ACCEPTED, -1, quota)
                  : new RateLimitFeedback(
                      RateLimitFeedback.Status.REJECTED,
                      tells.equals("silent") ? -1 : reset,
                      quota);
            });
    assertThat(run.countRejections())
        .isLessThanOrEqualTo(tells.equals("quota") ? 16 : MAX_REJECTIONS);
    assertThat(run.getDurationSeconds()).isLessThan(1.6 * REQUESTS / perSecond);
  }

  @Test
  void concurrencyRecoversAfterRejections() {
    AtomicLong lastPeak = new AtomicLong();
    SimulationResult run =
        simulateRead(
            0,
            50,
            (now, working) -> {
              lastPeak.accumulateAndGet(working + 1, Math::max);
              return now < SECOND ? REJECTED : ACCEPTED;
            });
    assertThat(run.countRejections()).isLessThan(20);
    assertThat(lastPeak).hasValue(16);
  }

  private static SimulationResult simulateRead(long interval, int latencyMillis, Server server) {
    Throttle throttle = new Throttle(16, interval);
    Random random = new Random(1);
    PriorityQueue<SimulatedRequest> inFlight =
        new PriorityQueue<>(Comparator.comparingLong(SimulatedRequest::end));
    List<SimulatedRequest> ended = new ArrayList<>();
    int remaining = REQUESTS;
    long now = 0;
    while (remaining > 0 || !inFlight.isEmpty()) {
      long start =
          remaining > 0
              ? Math.max(now, throttle.getEarliestStart(inFlight.size(), now))
              : Long.MAX_VALUE;
      if (inFlight.isEmpty() || start < inFlight.peek().end()) {
        now = start;
        throttle.recordStart(now);
        RateLimitFeedback outcome =
            server.createFeedback(
                now, inFlight.stream().filter(SimulatedRequest::isAccepted).count());
        long takes =
            outcome.status() == RateLimitFeedback.Status.ACCEPTED ? latencyMillis * MILLI : MILLI;
        inFlight.add(new SimulatedRequest(now, now + takes + random.nextInt(500_000), outcome));
        remaining--;
      } else {
        SimulatedRequest flight = inFlight.remove();
        now = flight.end();
        throttle.recordEnd(flight.feedback(), flight.start(), inFlight.size(), now);
        remaining += flight.isAccepted() ? 0 : 1;
        ended.add(flight);
      }
    }
    return new SimulationResult(ended);
  }
}
