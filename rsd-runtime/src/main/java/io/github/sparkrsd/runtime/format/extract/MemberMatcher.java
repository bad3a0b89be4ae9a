package io.github.sparkrsd.runtime.format.extract;

import io.github.sparkrsd.runtime.format.Format;
import io.github.sparkrsd.runtime.format.path.Step;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The extraction rules for the values under one name: a single value, or each array element. */
public final class MemberMatcher {
  /** Small and unique within a layout. */
  public final int id;

  /** The slots that take a whole array as text. */
  public final Slot[] wholeArraySlots;

  /** The slots for which an array without a match is an empty list. */
  public final Slot[] listSlots;

  /** The scope that the name leads to, if any. */
  public final @Nullable Scope scope;

  /** The {@link Step#getDistance} of the name from the row path. */
  final int distance;

  /** For a JSON value that is not an array. */
  public final @Nullable PathNode single;

  /** Whether no array element is extracted individually. */
  public final boolean wholeOnly;

  private final int[] indexes;
  private final @Nullable PathNode[] indexed;
  private final @Nullable PathNode others;

  MemberMatcher(
      ExtractionPlan layout, List<PathMatchState> tracks, List<Scope> scopes, int distance) {
    this.id = layout.nextMemberId();
    this.distance = distance;
    this.scope = scopes.isEmpty() ? null : scopes.get(0);
    this.wholeArraySlots =
        tracks.stream()
            .filter(PathMatchState::selectsWholeValue)
            .map(PathMatchState::slot)
            .toArray(Slot[]::new);
    this.listSlots =
        tracks.stream()
            .filter(PathMatchState::startsList)
            .map(PathMatchState::slot)
            .toArray(Slot[]::new);
    this.wholeOnly = scopes.isEmpty() && wholeArraySlots.length == tracks.size();
    IntStream named =
        IntStream.concat(
            scopes.stream().mapToInt(each -> each.step.index()),
            tracks.stream().mapToInt(PathMatchState::getElementIndex));
    this.indexes =
        IntStream.concat(IntStream.of(0), named).filter(i -> i >= 0).distinct().sorted().toArray();
    this.indexed = new PathNode[indexes.length];
    for (int i = 0; i < indexes.length; i++) {
      indexed[i] = createElementNode(layout, tracks, scopes, indexes[i]);
    }
    this.others = createElementNode(layout, tracks, scopes, Integer.MAX_VALUE);
    this.single =
        createNode(
            layout, tracks, scopes, 0, t -> !t.isIndexed() || t.getElementIndex() == 0 ? t : null);
  }

  /** For an element of a JSON array, or an occurrence of an XML element. */
  public @Nullable PathNode getElementNode(int index) {
    if (index > indexes[indexes.length - 1]) {
      return others;
    }
    int found = Arrays.binarySearch(indexes, index);
    return found < 0 ? others : indexed[found];
  }

  private static @Nullable PathNode createElementNode(
      ExtractionPlan layout, List<PathMatchState> tracks, List<Scope> scopes, int index) {
    return createNode(
        layout,
        tracks,
        scopes,
        index,
        track -> {
          if (track.selectsWholeValue() && layout.format == Format.JSON) {
            return null;
          }
          int element = track.getElementIndex();
          return element == Step.ANY_INDEX || element == index ? track.enterArray() : null;
        });
  }

  private static @Nullable PathNode createNode(
      ExtractionPlan layout,
      List<PathMatchState> tracks,
      List<Scope> scopes,
      int index,
      Function<PathMatchState, @Nullable PathMatchState> select) {
    Scope scope = scopes.stream().filter(s -> s.step.acceptsIndex(index)).findFirst().orElse(null);
    List<PathMatchState> matchedStates = new ArrayList<>();
    for (PathMatchState track : tracks) {
      PathMatchState selected = track.isAtScope() ? track : select.apply(track);
      boolean isOutsideScope =
          track.isAtScope() && (scope == null || !track.scope().isWithin(scope));
      if (selected != null && !isOutsideScope) {
        matchedStates.add(selected);
      }
    }
    return matchedStates.isEmpty() && scope == null
        ? null
        : new PathNode(layout, matchedStates, scope);
  }
}
