package io.github.sparkrsd.runtime.format.extract;

import io.github.sparkrsd.runtime.format.Format;
import io.github.sparkrsd.runtime.format.path.Step;
import io.github.sparkrsd.runtime.format.rescue.RowRescuer;
import java.util.List;

/** Gives each scope inside the rows a {@link RowRescuer} and a hidden field for its result. */
final class RescueCompiler {
  private RescueCompiler() {}

  static void addRescuer(ExtractionPlan plan, Scope scope) {
    RowRescuer rescuer = new RowRescuer(plan.format == Format.XML, getKeyPrefix(scope));
    for (int binding = 0; binding < plan.bindings.size(); binding++) {
      int field = plan.bindings.get(binding).field();
      List<PathMatchState> paths =
          plan.paths.fieldPaths.stream()
              .filter(path -> path.scope() == scope && path.slot().index() == field)
              .toList();
      if (!paths.isEmpty()) {
        Slot slot = paths.get(0).slot();
        rescuer.addColumn(
            new RowRescuer.ColumnPath(
                binding,
                paths.stream()
                    .map(path -> path.steps().subList(scope.depth, path.steps().size()))
                    .toList(),
                paths.get(0).traversal(),
                slot.kind() != Slot.Kind.FIELD,
                plan.findXmlMatchType(slot) != null));
      }
    }
    int field = plan.addHiddenField(scope);
    plan.hiddenFields.rescueSources.add(field);
    scope.rescuer = rescuer;
    scope.rescueSlots = new Slot[] {new Slot(Slot.Kind.FIELD, field, 0)};
  }

  /** The steps from the outermost level to {@code scope}, each followed by a dot. */
  private static String getKeyPrefix(Scope scope) {
    Step step = scope.step;
    return scope.parent == null || !scope.parent.isInRows()
        ? ""
        : getKeyPrefix(scope.parent) + (step.isWildcard() ? "*" : step.getQualifiedName()) + ".";
  }
}
