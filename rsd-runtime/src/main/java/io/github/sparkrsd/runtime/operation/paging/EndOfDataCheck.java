package io.github.sparkrsd.runtime.operation.paging;

import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.net.http.HttpOptions;
import io.github.sparkrsd.runtime.net.http.Request;
import io.github.sparkrsd.runtime.net.http.RequestRedactor;
import io.github.sparkrsd.runtime.operation.paging.config.PagingConfig;
import io.github.sparkrsd.runtime.operation.response.Classification;
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a page is the end of the data. An empty page, an error status or a repeated page
 * may also be a fault in the middle, so the end needs evidence.
 */
public final class EndOfDataCheck {
  /** Bounds a run of pages that may or may not be progress. */
  private static final int MAX_PAGES_WITHOUT_NEW_ROWS = 1000;

  /** From here on, one more request is within the bound on wasted requests. */
  private static final int MIN_PAGES_FOR_LOOKAHEAD = 4;

  private static final long FAR_PAGE_DISTANCE = 1_000_000;
  private static final long MAX_FAR_OFFSET = 1_000_000_000;
  private static final Pattern PAGING_TERM = Pattern.compile("(?i)pag(e|in)|offset|range");
  private static final String GAP_REMEDY =
      "Rows would be missing. Run the read again, or set allowShiftingPages=true to accept this.";

  /** What the paginator knows of the pages after the current one. */
  interface Lookahead {
    /** The request for the page {@code distance} after the current one; null if it is unknown. */
    @Nullable Request getRequest(long distance);

    /** Whether a page with new rows is already known to follow the current one. */
    default boolean hasLaterRows() {
      return false;
    }

    /** The paging parameter, for messages. */
    String getParameter();
  }

  /** What a later page turned out to be. */
  enum LaterPage {
    NEW_ROWS,
    REPEAT,
    /** Status 200 or 204 without rows. */
    EMPTY,
    /** Status 404 or 416, or status 200 without a body. */
    ABSENT,
    UNKNOWN
  }

  private final PageSequence pages;
  private int equalPageCount;
  private int emptyPageCount;

  /** What a page far past the current one was, once that has shown equal pages to be real rows. */
  private @Nullable LaterPage farPage;

  EndOfDataCheck(PageSequence pages) {
    this.pages = pages;
  }

  /** Whether the status says that the page does not exist. Nothing may have announced the page. */
  boolean hasEndStatus(Page page) {
    int status = page.getErrorStatus();
    if (pages.getPrevious() == null || status == 0) {
      return false;
    }
    if (status != 400 && status != 422) {
      return status == 404 || status == 416;
    }
    if (pages.getTotals().isReached()
        || (pages.isPreviousShort()
            && PAGING_TERM.matcher(page.getSource().quotation().get()).find())) {
      return true;
    }
    throw RequestRedactor.createStatusError(page.getRequest(), page.getResponse())
        .mapDetail(
            detail ->
                detail
                    + " If this is how the API ends its pages, set emptyResponsePattern or emptyStatusCodes="
                    + status
                    + ".");
  }

  /**
   * For a page that is empty or {@link #hasEndStatus}. Returns false only if {@code
   * allowShiftingPages} lets the read continue after a gap.
   */
  boolean confirmEnd(Page page, Lookahead lookahead) {
    TotalCountValidator totals = pages.getTotals();
    boolean hasStatus = page.getErrorStatus() != 0;
    boolean isAbsent = hasStatus || page.getClassification() == Classification.NO_BODY;
    if (!hasStatus && pages.getPrevious() == null) {
      totals.recordTotal(page.getReportedTotal());
    }
    boolean needsEvidence = !totals.isReached() && !pages.getConfig().stopOnEmptyPage();
    boolean hasLaterRows = lookahead.hasLaterRows();
    LaterPage next = LaterPage.UNKNOWN;
    if (!hasLaterRows && needsEvidence && isSuspect(page, isAbsent)) {
      next = requireNextPage(lookahead.getRequest(1), pages.getPrevious());
      hasLaterRows = next == LaterPage.NEW_ROWS;
    }
    if (pages.getConfig().allowShiftingPages()) {
      return !hasLaterRows;
    }
    if (hasLaterRows) {
      throw page.createError("has no rows, but a later page has rows", GAP_REMEDY);
    }
    totals.checkEnd(page.getSource());
    if (isAbsent && next == LaterPage.EMPTY) {
      throw page.createError(
          "has no result, but the server ends its data with an empty page, as the next request shows",
          "Rows may be missing. If this response is the end, set stopOnEmptyPage=true.");
    }
    if (needsEvidence
        && (isAbsent
            ? pages.findAnnouncement() != null
            : NextPageDetector.hasMoreFlag(page, pages.getConfig()))) {
      throw page.createError(
          isAbsent
              ? "has no result, although the previous page shows a next page"
              : "has no rows, but reports that more rows follow",
          "Rows may be missing. If this response is the end, set stopOnEmptyPage=true.");
    }
    return true;
  }

  /** Whether the page after an empty one is worth a request. */
  private boolean isSuspect(Page page, boolean isAbsent) {
    if (pages.getPrevious() == null) {
      return page.getClassification() != Classification.EMPTY;
    }
    return isAbsent
        || !pages.isPreviousShort()
        || pages.getTotals().expectsMore()
        || pages.getPageCount() >= MIN_PAGES_FOR_LOOKAHEAD
        || pages.findAnnouncement() != null;
  }

  /** Counts an empty page that has a next link or token, and fails at the limit. */
  void countEmptyPage(Page page) {
    if (++emptyPageCount >= MAX_PAGES_WITHOUT_NEW_ROWS) {
      throw page.createError(
          "is the last of "
              + emptyPageCount
              + " consecutive empty pages that each have a next link or token",
          "If the first empty page is the end, set stopOnEmptyPage=true.");
    }
  }

  /** For the last page of a chain. Fails if the server reports more rows, or shows a next page. */
  void checkLastPage(
      Page page, boolean isEmpty, String cause, Supplier<@Nullable String> nextPagePath) {
    PagingConfig config = pages.getConfig();
    if (!config.allowShiftingPages()) {
      pages.getTotals().checkEnd(page.getSource());
    }
    if ((isEmpty && config.stopOnEmptyPage())
        || (pages.getTotals().isReached() && !NextPageDetector.hasMoreFlag(page, config))) {
      return;
    }
    String path = nextPagePath.get();
    if (path != null) {
      throw page.createError(
          cause + ", but shows a next page at " + page.getSource().quoteText(path),
          "Check the paging. If this is the last page, set hasmorepath=none.");
    }
    Page previous = pages.getPrevious() == null ? null : pages.getPrevious().getPage();
    HttpUrl lastUrl =
        isEmpty && previous != null && !config.totalPaths().isEmpty()
            ? previous.getLink("last")
            : null;
    if (previous != null
        && lastUrl != null
        && previous.getLink("next") != null
        && !lastUrl.equals(previous.getLink("next"))) {
      throw page.createError(
          "has no rows and no next link, but the previous page links to a later last page",
          "Rows would be missing. To ignore that link, set pagetotalpath=none.");
    }
  }

  /** Fails for status 200 without a body where a link, a token or a count announced a page. */
  public static void requireBody(Page page) {
    if (page.getClassification() == Classification.NO_BODY) {
      throw page.createError(
          "has no body, although the previous response announced this page",
          "Rows may be missing. If this means that there are no rows, set emptyResponsePattern=^\\s*$.");
    }
  }

  /** The previous or the first page, if {@code current} has the same rows. */
  @Nullable PageSummary findRepeatedPage(PageSummary current) {
    for (PageSummary earlier : Arrays.asList(pages.getPrevious(), pages.getFirst())) {
      if (earlier != null && current.hasSameRows(earlier)) {
        return earlier;
      }
    }
    return null;
  }

  /**
   * For a page with rows of a read by page number or offset. True if it repeats an earlier page
   * because the data has ended; false if its rows are new.
   */
  boolean isEndByRepeat(Page page, PageSummary current, Lookahead lookahead) {
    PageSummary original = findRepeatedPage(current);
    if (original == null) {
      equalPageCount = 0;
      // A declared column may change in every response.
      PageSummary previous = pages.getPrevious();
      return previous != null && current.hasSameKeys(previous) && pages.isEndDeclared();
    }
    boolean isCopy =
        current.getDigest().identifiesPage()
            && current.getDigest().hasSameBytes(original.getDigest());
    if (!isCopy && !pages.getTotals().isReached() && !repeatsFarPage(page, current, lookahead)) {
      return false;
    }
    return confirmRepeat(
        page, current, lookahead, !pages.isPreviousShort() || pages.findAnnouncement() != null);
  }

  /** Equal pages are real rows unless the server returns them for any page number. */
  private boolean repeatsFarPage(Page page, PageSummary current, Lookahead lookahead) {
    LaterPage far = farPage;
    if (far == null) {
      long distance =
          Math.min(FAR_PAGE_DISTANCE, MAX_FAR_OFFSET / Math.max(1, pages.getMaxLength()));
      Request request = lookahead.getRequest(distance);
      far = request == null ? LaterPage.REPEAT : inspectPage(request, current);
      // A server that repeats its last page may yet reach it.
      farPage = far == LaterPage.NEW_ROWS || far == LaterPage.REPEAT ? null : far;
    }
    if (far == LaterPage.UNKNOWN) {
      countEqualPage(page);
    }
    return far == LaterPage.REPEAT;
  }

  /**
   * As {@link #isEndByRepeat}, for a page that a link, a token or the script announced.
   *
   * @param isScroll whether the request equals the previous one
   * @param keepsToken whether the page's own token requests it again
   */
  boolean isEndOfChain(
      Page page, PageSummary current, boolean isScroll, boolean keepsToken, Lookahead lookahead) {
    emptyPageCount = 0;
    PageSummary original = findRepeatedPage(current);
    if (original == null) {
      equalPageCount = 0;
      return false;
    }
    boolean hasSameBytes = current.getDigest().hasSameBytes(original.getDigest());
    if (!current.getDigest().identifiesPage() && !((isScroll || keepsToken) && hasSameBytes)) {
      // The declared columns do not tell the rows apart, and the token or the bytes have changed.
      countEqualPage(page);
      return false;
    }
    if (isScroll) {
      checkNothingFollows(page);
      return true;
    }
    if (!keepsToken && !hasSameBytes && pages.getPageCount() > 1) {
      // Undeclared fields differ, so further equal pages would not prove that the data has ended.
      return pages.getConfig().stopOnEmptyPage()
          || pages.getTotals().isReached()
          || rejectRepeat(page);
    }
    return confirmRepeat(page, current, lookahead, true);
  }

  /** {@code isExpected} says that the previous page was full, or has announced this one. */
  private boolean confirmRepeat(
      Page page, PageSummary current, Lookahead lookahead, boolean isExpected) {
    PagingConfig config = pages.getConfig();
    boolean isSecondPage = pages.getPageCount() == 1;
    if (pages.getTotals().isReached()
        || (config.stopOnEmptyPage()
            && !(isSecondPage && NextPageDetector.hasMoreFlag(page, config)))) {
      return true;
    }
    boolean needsNextPage = isExpected && !pages.isEndDeclared();
    if (isSecondPage && needsNextPage) {
      throw page.createError(
          "repeats the first page, so the server seems to ignore '"
              + lookahead.getParameter()
              + "'",
          "Check that name against the API's documentation. If the table has only this page, set stopOnEmptyPage=true.");
    }
    boolean isEnd =
        !lookahead.hasLaterRows()
            && (!needsNextPage
                || requireNextPage(lookahead.getRequest(1), current) == LaterPage.REPEAT);
    if (!isEnd) {
      return rejectRepeat(page);
    }
    checkNothingFollows(page);
    return true;
  }

  /** Returns false, so that the rows are emitted, if {@code allowShiftingPages} accepts them. */
  private boolean rejectRepeat(Page page) {
    if (pages.getConfig().allowShiftingPages()) {
      return false;
    }
    throw page.createError(
        "repeats an earlier page, and nothing shows that the data has ended",
        "Rows would be missing or duplicated. If this is the end, set stopOnEmptyPage=true; to accept its rows, allowShiftingPages=true.");
  }

  /** For a repeated page, which has the envelope of the last real one. */
  private void checkNothingFollows(Page page) {
    pages.getTotals().checkEnd(page.getSource());
    if (NextPageDetector.hasMoreFlag(page, pages.getConfig())
        && !pages.getConfig().stopOnEmptyPage()) {
      throw page.createError(
          "repeats the previous page, although it reports that more rows follow",
          "Check the paging inputs. If this is the end, set stopOnEmptyPage=true.");
    }
  }

  private void countEqualPage(Page page) {
    if (++equalPageCount >= MAX_PAGES_WITHOUT_NEW_ROWS && !pages.getConfig().allowShiftingPages()) {
      throw page.createError(
          "is the last of " + equalPageCount + " consecutive pages with equal rows",
          "Check the paging inputs, or declare a column that identifies a row. To accept the pages, set allowShiftingPages=true.");
    }
  }

  /** For a page that the end depends on. Only a rejection of its number counts as unknown. */
  LaterPage requireNextPage(@Nullable Request request, @Nullable PageSummary repeated) {
    try {
      return request == null ? LaterPage.UNKNOWN : classifyLaterPage(request, repeated);
    } catch (RsdException e) {
      int status = e.getHttpStatus().orElse(0);
      if (status == 400 || status == 422) {
        return LaterPage.UNKNOWN;
      }
      throw e.getKind() == RsdException.Kind.STOPPED
          ? e
          : e.mapDetail(
                  detail ->
                      detail
                          + " This request verifies that the page before it is the end; stopOnEmptyPage=true omits it.")
              .withKind(e.isPermanent() ? RsdException.Kind.FATAL : RsdException.Kind.STOPPED);
    }
  }

  /** For a page far past the end, which servers reject in many ways. Any failure is unknown. */
  LaterPage inspectPage(Request request, @Nullable PageSummary repeated) {
    try {
      return classifyLaterPage(
          request.withSettings(request.settings().withOption(HttpOptions.MAX_RETRIES.name(), "1")),
          repeated);
    } catch (RsdException e) {
      if (e.getKind() == RsdException.Kind.STOPPED) {
        throw e;
      }
      return LaterPage.UNKNOWN;
    }
  }

  private LaterPage classifyLaterPage(Request request, @Nullable PageSummary repeated) {
    try (Page page = pages.fetchPage(request)) {
      if (page.getErrorStatus() == 404
          || page.getErrorStatus() == 416
          || page.getClassification() == Classification.NO_BODY) {
        return LaterPage.ABSENT;
      }
      PageSummary summary = pages.summarizePage(page);
      if (summary == null) {
        return LaterPage.EMPTY;
      }
      return (repeated != null && summary.hasSameRows(repeated))
              || findRepeatedPage(summary) != null
          ? LaterPage.REPEAT
          : LaterPage.NEW_ROWS;
    }
  }
}
