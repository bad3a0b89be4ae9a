package io.github.sparkrsd.testing;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Rows for a mock API to serve. */
public final class Rows {
  private Rows() {}

  /** Rows such as {@code {"id": 1, "name": "row 1"}}, with ids from 1 to {@code count}. */
  public static List<Map<String, Object>> createNumbered(int count) {
    return IntStream.rangeClosed(1, count)
        .mapToObj(id -> Map.<String, Object>of("id", id, "name", "row " + id))
        .toList();
  }

  /** One page, counted from 1; empty past the end. */
  public static <T> List<T> getPage(List<T> rows, int number, int size) {
    return getSlice(rows, (number - 1) * size, size);
  }

  public static <T> List<T> getSlice(List<T> rows, int offset, int limit) {
    return rows.subList(Math.min(offset, rows.size()), Math.min(offset + limit, rows.size()));
  }
}
