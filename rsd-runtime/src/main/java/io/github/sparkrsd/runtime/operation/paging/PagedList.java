package io.github.sparkrsd.runtime.operation.paging;

import io.github.sparkrsd.runtime.format.reader.ParseResult;
import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The list that the server splits into pages, where the row path passes through several. The first
 * page decides, since a last page of one element looks like a wrapper around its children.
 *
 * @param path a key of {@link ParseResult#lengths}, or empty to use {@link
 *     ParseResult#elementCount}
 * @param isOnlyList false if a sibling list may have rows after this one has ended
 */
record PagedList(String path, boolean isOnlyList) implements Serializable {
  static final PagedList OUTERMOST = new PagedList("", true);

  static PagedList of(@Nullable ParseResult first, long pageSize) {
    if (first == null || (first.elementCount() <= 1 && pageSize <= 1)) {
      // One element may be a full page.
      return OUTERMOST;
    }
    List<Map.Entry<String, Long>> lists =
        first.lengths().entrySet().stream().filter(list -> list.getValue() > 1).toList();
    List<Map.Entry<String, Long>> outerLists =
        lists.stream()
            .filter(
                list -> lists.stream().noneMatch(outer -> isInside(list.getKey(), outer.getKey())))
            .toList();
    return outerLists.stream()
        .max(
            Comparator.<Map.Entry<String, Long>, Boolean>comparing(
                    list -> list.getValue() == pageSize)
                .thenComparing(Map.Entry::getValue))
        .map(list -> new PagedList(list.getKey(), outerLists.size() == 1))
        .orElse(OUTERMOST);
  }

  private static boolean isInside(String path, String ancestorPath) {
    return path.startsWith(ancestorPath + "/");
  }

  /** The innermost list around this one. It has one element, and may be the list that is paged. */
  Optional<PagedList> findEnclosingList(ParseResult first) {
    return first.lengths().keySet().stream()
        .filter(ancestor -> isInside(path, ancestor) && first.structure().canRepeat(ancestor))
        .reduce((outer, inner) -> inner)
        .map(ancestor -> new PagedList(ancestor, true));
  }

  long getLength(ParseResult page) {
    return page.lengths().getOrDefault(path, page.elementCount());
  }

  /** A page of several childless elements shows that the first page's element was no wrapper. */
  boolean isEmpty(Page page) {
    ParseResult document = page.getListDocument();
    return document == null
        || (getLength(document) == 0 && document.elementCount() <= (isOnlyList ? 1 : 0));
  }
}
