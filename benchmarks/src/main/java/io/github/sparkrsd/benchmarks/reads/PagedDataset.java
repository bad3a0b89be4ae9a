package io.github.sparkrsd.benchmarks.reads;

import io.github.sparkrsd.benchmarks.data.Encoding;
import io.github.sparkrsd.benchmarks.data.RowGenerator;
import io.github.sparkrsd.benchmarks.server.ResponseArchive;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.UUID;

/**
 * The rows {@code from} up to {@code to} as JSON pages at a path, with the fields for every paging
 * style.
 */
record PagedDataset(RowGenerator generator, String path, int from, int to, int pageSize) {
  static final byte[] EMPTY_PAGE = "{\"data\":[]}".getBytes(StandardCharsets.UTF_8);

  int getPageCount() {
    return (to - from + pageSize - 1) / pageSize;
  }

  /**
   * Stores the pages at {@code ?page=1} and up. The total is only in the body, so a script must map
   * it.
   */
  void putNumberedPages(ResponseArchive archive) throws IOException {
    for (int page = 1; page <= getPageCount(); page++) {
      Map<String, Object> paging =
          new TreeMap<>(Map.of("page", page, "pages", getPageCount(), "total", to - from));
      if (page < getPageCount()) {
        paging.put("next", path + "?page=" + (page + 1));
      }
      archive.putResponse(path + "?page=" + page, encodePage(page, paging));
    }
  }

  /** Stores the first page at {@code path}, and the others under unpredictable cursors. */
  void putCursorPages(ResponseArchive archive, long seed) throws IOException {
    SplittableRandom random = new SplittableRandom(seed);
    String target = path;
    for (int page = 1; page <= getPageCount(); page++) {
      String cursor = new UUID(random.nextLong(), random.nextLong()).toString();
      archive.putResponse(
          target, encodePage(page, page < getPageCount() ? Map.of("cursor", cursor) : Map.of()));
      target = path + "?cursor=" + cursor;
    }
  }

  private byte[] encodePage(int number, Map<String, Object> paging) {
    int first = from + (number - 1) * pageSize;
    return Encoding.encodeJsonPage(generator, first, Math.min(to, first + pageSize), paging);
  }
}
