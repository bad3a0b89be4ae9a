package io.github.sparkrsd.runtime.execution.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.operation.ConcurrencyController;
import io.github.sparkrsd.runtime.operation.ParseMemory;
import io.github.sparkrsd.runtime.pushdown.ScanSpec;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class ParseMemoryTest {
  private final OrderedBatchQueue output =
      new OrderedBatchQueue(new ConcurrencyController(16, 16, ScanSpec.NO_LIMIT));
  private final OrderedBatchQueue.Segment first = output.getHeadSegment();
  private final OrderedBatchQueue.Segment second = output.insertAfter(first);
  private final OrderedBatchQueue.Segment third = output.insertAfter(second);

  private FutureTask<ParseMemory.Reservation> startBlockedReservation(
      OrderedBatchQueue.Segment segment, long bodyBytes) throws InterruptedException {
    FutureTask<ParseMemory.Reservation> task =
        new FutureTask<>(() -> output.reserveParseMemory(segment, bodyBytes));
    Thread thread = new Thread(task);
    thread.start();
    await("the reservation blocks")
        .atMost(Duration.ofSeconds(30))
        .until(() -> thread.getState() == Thread.State.WAITING);
    return task;
  }

  @Test
  void blocksALaterWriterUntilMemoryIsReleased() throws Exception {
    ParseMemory.Reservation held =
        output.reserveParseMemory(second, OrderedBatchQueue.MAX_PARSED_BYTES);
    FutureTask<ParseMemory.Reservation> blocked = startBlockedReservation(third, 1 << 20);
    assertThat(output.reserveParseMemory(first, 1L << 40)).isSameAs(ParseMemory.Reservation.NONE);
    assertThat(output.reserveParseMemory(third, 100)).isSameAs(ParseMemory.Reservation.NONE);

    held.close();
    held.close();

    assertThat(blocked.get()).isNotSameAs(ParseMemory.Reservation.NONE);
    FutureTask<ParseMemory.Reservation> overLimit =
        startBlockedReservation(second, OrderedBatchQueue.MAX_PARSED_BYTES);
    blocked.get().close();
    assertThat(overLimit.get()).isNotNull();
  }

  @Test
  void admitsAnOversizedBodyWhenTheReaderReachesItsWriter() throws Exception {
    FutureTask<ParseMemory.Reservation> blocked =
        startBlockedReservation(second, OrderedBatchQueue.MAX_PARSED_BYTES + 1);
    output.closeSegment(first);
    Thread reader = new Thread(() -> output.takeBatch(Long.MAX_VALUE));
    reader.start();

    assertThat(blocked.get()).isSameAs(ParseMemory.Reservation.NONE);
    output.closeSegment(second);
    output.closeSegment(third);
    reader.join();
  }

  @Test
  void cancelsABlockedWriterWhenTheTaskFails() throws InterruptedException {
    FutureTask<ParseMemory.Reservation> blocked = startBlockedReservation(second, Long.MAX_VALUE);
    output.recordFailure(RsdException.ofFatal("failure"));
    assertThatThrownBy(blocked::get)
        .isInstanceOf(ExecutionException.class)
        .hasCauseInstanceOf(RsdException.class);
  }
}
