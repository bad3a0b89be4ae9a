package io.github.sparkrsd.runtime.operation.paging;

import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.operation.response.BodySource;
import io.github.sparkrsd.runtime.operation.response.ResponseClassifier;
import java.io.Serializable;
import org.apache.commons.lang3.SerializationUtils;

/** Compares the position that a read has reached with the total that the server reports. */
public final class TotalCountValidator implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final String REMEDY =
      "Rows would be missing. If the total is an estimate or counts hidden rows, set pagetotalpath=none.";

  /** The table may grow or shrink during the read, so only the smallest total is required. */
  private long minTotal = -1;

  private long latestTotal = -1;

  /** The number of rows before the next page, including those before the first requested one. */
  private long position;

  private long pageCount;
  private long linkedPageCount = -1;
  private String lastLink = "";
  private boolean isDisabled;

  TotalCountValidator createCopy() {
    return SerializationUtils.clone(this);
  }

  /** {@code total} is -1 if the response reports none. */
  public void recordTotal(long total) {
    if (total >= 0) {
      minTotal = minTotal < 0 ? total : Math.min(minTotal, total);
      latestTotal = total;
    }
  }

  /** Records the page count that a link to the last page, {@code description}, implies. */
  void recordLastLink(long count, String description) {
    linkedPageCount = count;
    lastLink = description;
  }

  void setPageCount(long count) {
    pageCount = count;
  }

  public void setPosition(long rowCount) {
    position = rowCount;
  }

  long getPosition() {
    return position;
  }

  /** For a script that chose where to start or stop, so that a total does not apply. */
  public void ignoreTotal() {
    isDisabled = true;
  }

  /** A total that the read has already exceeded is wrong, and is no evidence of the end. */
  public boolean isReached() {
    return !isDisabled
        && (latestTotal >= 0 ? position == latestTotal : pageCount == linkedPageCount);
  }

  /** Whether the server has reported rows after the position. */
  public boolean expectsMore() {
    return !isDisabled && (minTotal >= 0 ? position < minTotal : pageCount < linkedPageCount);
  }

  /** The number of further pages of {@code pageLength} that the server reports, or -1. */
  long getPagesLeft(long pageLength) {
    if (latestTotal < 0) {
      return Math.max(-1, linkedPageCount - pageCount);
    }
    long length = Math.max(1, pageLength);
    return position > latestTotal || isDisabled
        ? -1
        : (latestTotal - position + length - 1) / length;
  }

  /** Fails if the server has reported rows after {@code last}, the response that ended the read. */
  public void checkEnd(BodySource last) {
    if (expectsMore()) {
      String reported =
          minTotal >= 0
              ? "after " + position + " rows, but the server reports " + minTotal + " rows"
              : "before " + lastLink;
      throw createError(last, "ends the paging " + reported);
    }
  }

  /** Fails for a page that is not the last and has fewer rows than the total implies. */
  void checkShortPage(BodySource next, long length, long fullLength) {
    if (!isDisabled && position < minTotal) {
      throw createError(
          next,
          "follows a page of %d rows, but the total of %d rows implies pages of %d"
              .formatted(length, minTotal, fullLength));
    }
  }

  private static RsdException createError(BodySource source, String cause) {
    return ResponseClassifier.createError(source, cause, REMEDY).withKind(RsdException.Kind.FATAL);
  }
}
