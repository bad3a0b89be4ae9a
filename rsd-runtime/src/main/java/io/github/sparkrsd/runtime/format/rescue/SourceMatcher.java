package io.github.sparkrsd.runtime.format.rescue;

import io.github.sparkrsd.runtime.format.path.PathPredicate;
import io.github.sparkrsd.runtime.format.path.Step;
import io.github.sparkrsd.runtime.format.path.Traversal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the closest matches of one column's path in a row's tree, by the rules of the parsers. */
final class SourceMatcher {
  /** A node that a path reached, and the way to it. */
  record Match(SourceNode node, @Nullable Match parent) {}

  private final boolean isXml;
  private final List<Match> matches = new ArrayList<>();
  private int maxDistance;
  private List<Step> steps = List.of();
  private List<Step> matchedSteps = List.of();
  private Traversal traversal = Traversal.FIRST;

  SourceMatcher(boolean isXml, int maxDistance) {
    this.isXml = isXml;
    this.maxDistance = maxDistance;
  }

  /** Call it for the most likely interpretation first. */
  void matchPath(SourceNode root, List<Step> path, Traversal pathTraversal) {
    steps = path;
    traversal = pathTraversal;
    int previousLimit = maxDistance;
    // A later interpretation must be closer to replace the matches.
    maxDistance -= matches.isEmpty() ? 0 : 1;
    followSteps(new Match(root, null), 0, 0);
    if (!matchedSteps.equals(path)) {
      maxDistance = previousLimit;
    }
  }

  List<Match> getMatches() {
    return matches;
  }

  /** The keyword, such as {@code name()}, with which the path of the matches ends. */
  boolean endsWithKeyword(String keyword) {
    return !matchedSteps.isEmpty() && matchedSteps.get(matchedSteps.size() - 1).isKeyword(keyword);
  }

  private boolean isComplete(int index) {
    return index == steps.size()
        || (index == steps.size() - 1 && steps.get(index).isKeyword(Step.MARKUP));
  }

  private void followSteps(Match at, int index, int distance) {
    if (distance > maxDistance) {
      return;
    }
    if (isComplete(index) || steps.get(index).isKeyword(Step.NAME)) {
      if (distance < maxDistance || !matchedSteps.equals(steps)) {
        matches.clear();
      }
      maxDistance = distance;
      matchedSteps = steps;
      matches.add(at);
      return;
    }
    Step step = steps.get(index);
    SourceNode node = at.node();
    SourceNode exact = node.members.get(step.getQualifiedName());
    if (exact != null && index == steps.size() - 1) {
      followMember(at, step.getQualifiedName(), exact, index, distance);
      return;
    }
    node.members.forEach((name, member) -> followMember(at, name, member, index, distance));
    for (int position = 0; position < node.elements.size(); position++) {
      followMember(at, String.valueOf(position), node.elements.get(position), index, distance);
    }
  }

  private void followMember(Match at, String name, SourceNode member, int index, int distance) {
    Step step = steps.get(index);
    if (!step.matchesKey(name) || (isXml && step.isWildcard() && name.startsWith("@"))) {
      return;
    }
    int nextDistance = distance + step.getDistance(name);
    boolean isPlain = step.index() == Step.ANY_INDEX && step.predicate() == null;
    boolean isArray = member.kind == SourceNode.Kind.ARRAY;
    if (isArray && !isXml && isPlain && isComplete(index + 1) && traversal != Traversal.EVERY) {
      followSteps(new Match(member, at), index + 1, nextDistance);
      return;
    }
    boolean takesPosition =
        (isArray || isXml)
            && isPlain
            && step.starCount() == 0
            && !isComplete(index + 1)
            && steps.get(index + 1).toArrayIndex() != Step.ANY_INDEX;
    int selected = takesPosition ? steps.get(index + 1).toArrayIndex() : step.index();
    selected = selected == Step.ANY_INDEX && traversal == Traversal.FIRST ? 0 : selected;
    List<SourceNode> occurrences = isArray ? member.elements : List.of(member);
    Match parent = isArray ? new Match(member, at) : at;
    member.isVisited |= isArray;
    for (int position = 0; position < occurrences.size(); position++) {
      SourceNode occurrence = occurrences.get(position);
      if ((selected == Step.ANY_INDEX || selected == position)
          && satisfiesPredicate(occurrence, step.predicate(), name)) {
        occurrence.isVisited |= occurrence.kind == SourceNode.Kind.OBJECT;
        followSteps(new Match(occurrence, parent), index + (takesPosition ? 2 : 1), nextDistance);
      }
    }
  }

  private boolean satisfiesPredicate(
      SourceNode node, @Nullable PathPredicate predicate, String name) {
    return predicate == null
        || predicate
            .expression()
            .evaluateWith(
                operand -> findOperandTexts(node, predicate.operands().get(operand), name));
  }

  private List<@Nullable String> findOperandTexts(
      SourceNode node, PathPredicate.Operand operand, String name) {
    SourceMatcher matcher = new SourceMatcher(isXml, Integer.MAX_VALUE);
    operand
        .interpretations()
        .forEach(path -> matcher.matchPath(node, path, Traversal.ofEveryMatch(path)));
    List<@Nullable String> texts = new ArrayList<>();
    for (Match match : matcher.matches) {
      texts.add(matcher.endsWithKeyword(Step.NAME) ? name : match.node().getOperandText());
    }
    return texts;
  }
}
