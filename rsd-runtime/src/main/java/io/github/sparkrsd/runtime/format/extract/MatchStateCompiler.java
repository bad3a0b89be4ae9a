package io.github.sparkrsd.runtime.format.extract;

import io.github.sparkrsd.runtime.format.path.PathPredicate;
import io.github.sparkrsd.runtime.format.path.Step;
import io.github.sparkrsd.runtime.format.path.Traversal;
import java.util.ArrayList;
import java.util.List;

/** Compiles paths, with their predicates, to the initial states of the path tree. */
final class MatchStateCompiler {
  /**
   * A predicate on a step that is no scope.
   *
   * @param target receives the values inside an element that satisfies the predicate
   * @param firstOperand the slot index of the predicate's first operand
   */
  record ElementFilter(PathPredicate predicate, Slot target, int firstOperand) {}

  final List<PathMatchState> states = new ArrayList<>();

  /** The paths of the spec's fields, with their final slots. */
  final List<PathMatchState> fieldPaths = new ArrayList<>();

  final List<ElementFilter> elementFilters = new ArrayList<>();
  int elementOperandCount;

  /** The predicates of the steps up to {@code scope} are left to the row path. */
  void addPath(Slot slot, Traversal traversal, List<Step> steps, Scope scope) {
    Slot target = slot;
    for (int index = scope.depth; index < steps.size(); index++) {
      PathPredicate predicate = steps.get(index).predicate();
      if (predicate != null) {
        List<Step> element = steps.subList(0, index + 1);
        int filter = elementFilters.size();
        elementFilters.add(new ElementFilter(predicate, target, elementOperandCount));
        for (PathPredicate.Operand operand : predicate.operands()) {
          addOperand(Slot.Kind.ELEMENT_OPERAND, elementOperandCount++, operand, element, scope);
        }
        addState(new Slot(Slot.Kind.FILTER_END, filter, 0), Traversal.ANY, element, scope);
        target = new Slot(Slot.Kind.CONDITIONAL, filter, slot.rank());
      }
    }
    boolean searchesElements = traversal == Traversal.FIRST && !target.equals(slot);
    Traversal effective = searchesElements ? Traversal.ANY : traversal;
    addState(target, effective, steps, scope);
    if (slot.kind() != Slot.Kind.VALUE && slot.kind() != Slot.Kind.LAST_VALUE) {
      fieldPaths.add(new PathMatchState(slot, effective, steps, scope, 0));
    }
  }

  void addOperand(
      Slot.Kind kind, int index, PathPredicate.Operand operand, List<Step> base, Scope scope) {
    for (int rank = 0; rank < operand.interpretations().size(); rank++) {
      List<Step> steps = operand.interpretations().get(rank);
      addState(
          new Slot(kind, index, rank),
          Traversal.ofEveryMatch(steps),
          Step.concatSteps(base, steps),
          scope);
    }
  }

  private void addState(Slot slot, Traversal traversal, List<Step> steps, Scope scope) {
    states.add(new PathMatchState(slot, traversal, steps, scope, 0));
  }
}
