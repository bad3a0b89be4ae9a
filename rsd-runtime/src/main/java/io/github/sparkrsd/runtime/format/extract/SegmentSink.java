package io.github.sparkrsd.runtime.format.extract;

import java.util.List;

/** Receives the segments of one parse of a document. */
interface SegmentSink {
  /**
   * Receives the next segment.
   *
   * @param bytes its approximate memory size
   * @param unfinished the occurrences that continue after it and may still receive values
   */
  void acceptSegment(Segment segment, long bytes, List<ScopeState> unfinished);

  /** Signals that the values of an occurrence that spans segments are final. */
  void completeOccurrence(ScopeState occurrence);
}
