package io.github.sparkrsd.runtime.format.extract;

import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.format.path.Step;
import io.github.sparkrsd.runtime.format.rescue.RowRescuer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The document, or a step on the way to its rows. Each occurrence of a scope has its own values for
 * the fields that lie in it, and the rows are the join of those occurrences.
 */
public final class Scope {
  public final @Nullable Scope parent;
  public final Step step;
  public final int depth;

  /** Unique among the scopes; starts with the parent's path. */
  public final String path;

  public final List<Scope> children = new ArrayList<>();

  /** The index in {@link ExtractionPlan#scopes}. */
  int id;

  /** Whether a row path ends here, so that an occurrence without children is still a row. */
  public boolean level;

  /** Whether some field reads an occurrence as a scalar or by position. */
  public boolean positional;

  /** The predicate that removes occurrences before the join. See {@link #isOptional}. */
  @Nullable ScopeFilter joinFilter;

  /** Null unless the rescued data is selected and this scope is inside the rows. */
  public @Nullable RowRescuer rescuer;

  /** The slots for the result of {@link #rescuer}. */
  public Slot[] rescueSlots = {};

  Scope() {
    this(null, Step.of(""));
  }

  private Scope(@Nullable Scope parent, Step step) {
    this.parent = parent;
    this.step = step;
    this.depth = parent == null ? 0 : parent.depth + 1;
    this.path = parent == null ? "/" : parent.path + "/" + step;
  }

  void addLevel(List<Step> path) {
    Scope scope = findDeepestScope(path);
    for (Step next : path.subList(scope.depth, path.size())) {
      if (next.predicate() != null
          && scope.children.stream()
              .anyMatch(sibling -> sibling.step.coversStep(next.withSelection(0, null)))) {
        throw RsdException.ofFatal(
            "The row paths have different predicates on '"
                + next.getQualifiedName()
                + "'. Write one predicate, in the first row path that has this step.");
      }
      Scope child = new Scope(scope, next);
      scope.children.add(child);
      scope = child;
    }
    scope.level = true;
  }

  /** The deepest scope on a path from the top of the document. */
  Scope findDeepestScope(List<Step> path) {
    for (Scope child : children) {
      if (depth < path.size() && child.step.coversStep(path.get(depth))) {
        return child.findDeepestScope(path);
      }
    }
    return this;
  }

  /** Whether this is {@code other} or lies inside it. */
  boolean isWithin(Scope other) {
    return this == other || (parent != null && parent.isWithin(other));
  }

  /** Whether a row may have no occurrence of this scope: it is the outer side of a join. */
  boolean isOptional() {
    return parent != null && (parent.level || parent.children.size() > 1 || parent.isOptional());
  }

  List<Step> getSteps() {
    return parent == null ? List.of() : Step.concatSteps(parent.getSteps(), List.of(step));
  }

  boolean isInRows() {
    return level || (parent != null && parent.isInRows());
  }

  /** Adds this scope and those inside it, parents first, and numbers them. */
  void listInto(List<Scope> all) {
    id = all.size();
    all.add(this);
    children.forEach(child -> child.listInto(all));
  }
}
