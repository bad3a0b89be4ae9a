package io.github.sparkrsd.runtime.operation.paging;

import io.github.sparkrsd.runtime.common.io.Body;
import io.github.sparkrsd.runtime.common.util.Threads;
import io.github.sparkrsd.runtime.operation.ScanRuntime;
import io.github.sparkrsd.runtime.operation.request.RecordExtractor;
import io.github.sparkrsd.runtime.operation.response.BodySource;
import io.github.sparkrsd.runtime.operation.response.PrefetchedRows;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** Parses the next pages of a chain on other cores, since one thread runs the chain's script. */
final class PrefetchParser {
  /** Bounds the heap for rows that no {@link ParseMemory} reservation covers yet. */
  static final int MAX_PAGE_COUNT = 2;

  /** A smaller body is parsed faster than it is handed to a thread. */
  private static final long MIN_BODY_BYTES = 64 << 10;

  private final ScanRuntime scan;
  private final IdentityHashMap<Body, FutureTask<Optional<PrefetchedRows>>> parses =
      new IdentityHashMap<>();

  PrefetchParser(ScanRuntime scan) {
    this.scan = scan;
  }

  /** Starts to parse {@code nextPages}, and discards the rows of any other page. */
  void parsePages(RecordExtractor extraction, List<BodySource> nextPages) {
    parses.keySet().retainAll(nextPages.stream().map(BodySource::body).toList());
    // Concurrent iterations already occupy the cores and the parse memory.
    if (scan.getConcurrencyController().hasConcurrentIterations()) {
      return;
    }
    for (BodySource page : nextPages) {
      Body body = page.body();
      if (body.getBytesIfInMemory() != null
          && body.getSize() > MIN_BODY_BYTES
          && !parses.containsKey(body)) {
        var parse = new FutureTask<>(() -> PrefetchedRows.parseBody(extraction, page));
        parses.put(body, parse);
        scan.submitTask(parse);
      }
    }
  }

  /** Waits for the parse of {@code body}. Null if none was started, or it failed. */
  @Nullable PrefetchedRows takeRows(Body body) {
    FutureTask<Optional<PrefetchedRows>> parse = parses.remove(body);
    if (parse == null) {
      return null;
    }
    // Runs the parse here unless a worker has started it.
    parse.run();
    return Threads.awaitResult(parse).orElse(null);
  }
}
