package io.github.sparkrsd.runtime.operation.paging;

import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.net.http.Request;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Verifies, when the reported total changes, that no row has moved to another page. It requests
 * pages again: if their rows are at the same indexes, the change was after them.
 */
final class ShiftCheck {
  /** Bounds the cost on a table that grows during the whole read. */
  private static final int PAGES_PER_VERIFICATION = 16;

  /** A page at or after all those that remain to be read, and read before them. */
  record Anchor(Request request, PageSummary summary) {}

  private final PageSequence pages;
  private final Supplier<@Nullable Anchor> anchorSource;
  private @Nullable Anchor anchor;
  private long minTotal = Long.MAX_VALUE;
  private int unverifiedPageCount;
  private long changeCount;

  /** {@code anchorSource} is called at the first change, and returns null if there is no anchor. */
  ShiftCheck(PageSequence pages, Supplier<@Nullable Anchor> anchorSource) {
    this.pages = pages;
    this.anchorSource = anchorSource;
  }

  void checkPage(Page page, PageSummary current) {
    PageSummary previous = pages.getPrevious();
    if (previous == null
        || previous.getTotal() < 0
        || current.getTotal() < 0
        || pages.getConfig().allowShiftingPages()) {
      return;
    }
    boolean hasChanged = current.getTotal() != previous.getTotal();
    minTotal = Math.min(minTotal, previous.getTotal());
    if (anchor != null) {
      unverifiedPageCount += hasChanged || unverifiedPageCount > 0 ? 1 : 0;
      if (unverifiedPageCount >= PAGES_PER_VERIFICATION || current.getTotal() < minTotal) {
        checkAnchor();
      }
    } else if (hasChanged
        && (changeCount++ % PAGES_PER_VERIFICATION == 0
            || current.getTotal() < previous.getTotal()
            || pages.getConfig().isCounted())) {
      // In a chain, an insertion before the position also shows as an overlap.
      anchor = anchorSource.get();
      // Either page may be the older one, since pages are prefetched.
      verifyPage(pages, pages.getPreviousRequest(), previous).close();
      verifyPage(pages, page.getRequest(), current).close();
      unverifiedPageCount = 1;
    }
  }

  boolean hasTotalChanged() {
    return changeCount > 0;
  }

  /** An empty page may report a lower total, which is then the one to reach. */
  void checkEmptyPage(Page page) {
    PageSummary previous = pages.getPrevious();
    long total = page.getErrorStatus() == 0 ? page.getReportedTotal() : -1;
    // Some servers report a total of 0 with every empty page.
    if (previous != null
        && total > 0
        && total < previous.getTotal()
        && !pages.getConfig().allowShiftingPages()) {
      verifyPage(pages, pages.getPreviousRequest(), previous).close();
      pages.getTotals().recordTotal(total);
    }
  }

  /** Call this at the end of the read too. */
  void checkAnchor() {
    if (anchor != null && unverifiedPageCount > 0) {
      verifyPage(pages, anchor.request(), anchor.summary()).close();
    }
    unverifiedPageCount = 0;
  }

  /**
   * Requests a page again, and fails unless it has the rows of {@code expected} at their indexes.
   */
  static Page verifyPage(PageSequence pages, Request request, PageSummary expected) {
    try (Page page = pages.refetchPage(request)) {
      checkAlignment(
          page, page.getErrorStatus() == 404 ? null : pages.summarizePage(page), expected);
      return page.addReference();
    }
  }

  static void checkAlignment(Page page, @Nullable PageSummary actual, PageSummary expected) {
    if (actual == null || !expected.isAlignedWith(actual)) {
      throw createShiftError(page);
    }
  }

  static RsdException createShiftError(Page page) {
    return page.createError(
        "returns other rows than it did earlier in this read: rows were inserted or deleted, or their order is not stable",
        "Rows would be missing or duplicated. Run the read again, request an order in which new rows come last, or set allowShiftingPages=true to accept this.");
  }
}
