package io.github.sparkrsd.runtime.format.extract;

import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.data.vector.TextColumn;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A sink that emits no rows, but records the values of the occurrences that span segments. */
final class LookaheadSink implements SegmentSink {
  private record ElementKey(int scope, long count) {}

  private final Map<ElementKey, List<TextColumn>> values = new HashMap<>();

  @Override
  public void acceptSegment(Segment segment, long bytes, List<ScopeState> unfinished) {}

  @Override
  public void completeOccurrence(ScopeState occurrence) {
    values.put(new ElementKey(occurrence.scope.id, occurrence.count), occurrence.getValues());
  }

  List<TextColumn> getValues(ScopeState occurrence) {
    List<TextColumn> found = values.get(new ElementKey(occurrence.scope.id, occurrence.count));
    if (found == null) {
      throw RsdException.ofFatal("The data changed while it was being read.");
    }
    return found;
  }
}
