package io.github.sparkrsd.runtime.format.extract;

import io.github.sparkrsd.runtime.format.path.Step;
import io.github.sparkrsd.runtime.format.path.Traversal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One interpretation of a path, partially matched.
 *
 * @param scope the deepest scope on the path
 * @param matchedCount the number of steps matched
 */
record PathMatchState(
    Slot slot, Traversal traversal, List<Step> steps, Scope scope, int matchedCount) {

  boolean isComplete() {
    return matchedCount == steps.size();
  }

  Step getNextStep() {
    return steps.get(matchedCount);
  }

  /** Whether the last step matched is a scope's, whose occurrences the row path selects. */
  boolean isAtScope() {
    return matchedCount <= scope.depth;
  }

  /** This state one step further, or null if it does not go through {@code key}. */
  @Nullable PathMatchState followKey(String key) {
    if (isComplete() || !getNextStep().matchesKey(key)) {
      return null;
    }
    int distance = matchedCount < scope.depth ? 0 : getNextStep().getDistance(key);
    return new PathMatchState(
        slot.addDistance(distance), traversal, steps, scope, matchedCount + 1);
  }

  /** Whether the value just matched is selected whole, even if it is an array. */
  boolean selectsWholeValue() {
    return (isComplete() || selectsMarkup())
        && !isAtScope()
        && !isIndexed()
        && getMatchedStep().predicate() == null
        && traversal != Traversal.EVERY;
  }

  /** Whether the rest of the path is {@code node()}. */
  boolean selectsMarkup() {
    return endsWithKeyword(Step.MARKUP);
  }

  boolean endsWithKeyword(String keyword) {
    return matchedCount == steps.size() - 1 && getNextStep().isKeyword(keyword);
  }

  /** Whether the value just matched is a list of matches, even if it is empty. */
  boolean startsList() {
    return slot.kind() == Slot.Kind.EVERY_JSON && !isAtScope() && getMatchedStep().starCount() > 0;
  }

  private Step getMatchedStep() {
    return steps.get(matchedCount - 1);
  }

  /** The one element that the path takes of an array just matched, or ANY_INDEX for all. */
  int getElementIndex() {
    if (isIndexed()) {
      return getMatchedStep().index();
    }
    if (takesPosition()) {
      return getNextStep().toArrayIndex();
    }
    return traversal == Traversal.FIRST ? 0 : Step.ANY_INDEX;
  }

  /** This state inside an element of an array, where a number as the next step is used up. */
  PathMatchState enterArray() {
    return takesPosition()
        ? new PathMatchState(slot, traversal, steps, scope, matchedCount + 1)
        : this;
  }

  boolean isIndexed() {
    return getMatchedStep().index() != Step.ANY_INDEX;
  }

  private boolean takesPosition() {
    return !isIndexed()
        && getMatchedStep().starCount() == 0
        && getMatchedStep().predicate() == null
        && !isComplete()
        && getNextStep().toArrayIndex() != Step.ANY_INDEX;
  }
}
