package io.github.sparkrsd.runtime.execution.analysis;

import io.github.sparkrsd.runtime.common.error.Location;
import io.github.sparkrsd.runtime.execution.analysis.Variables.Variable;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The position of a statement, for liveness analysis.
 *
 * @param followingEffects the effects of the statements that follow it in its block
 * @param exitEffects the effects of what may run after the block: the next iteration, or handlers
 * @param tryLocation the location of the {@code api:try} that directly encloses the block, or null
 */
record ProgramPoint(
    Supplier<List<Effects>> followingEffects,
    List<Effects> exitEffects,
    @Nullable Location tryLocation,
    @Nullable ProgramPoint outer) {

  /** Whether the value that a variable has here may be read later. */
  boolean isLive(Variable variable) {
    boolean mayExit = findEnclosingTry() != null;
    for (Effects next : followingEffects.get()) {
      if (next.uses.contains(variable)) {
        return true;
      }
      mayExit |= next.hasJump();
      if (!mayExit && next.kills.contains(variable)) {
        return false;
      }
    }
    return exitEffects.stream().anyMatch(next -> next.uses.contains(variable))
        || (outer != null && outer.isLive(variable));
  }

  /** Whether a statement with {@code trait} may run after this one. */
  boolean isFollowedBy(Effects.Trait trait) {
    return Stream.concat(followingEffects.get().stream(), exitEffects.stream())
            .anyMatch(next -> next.hasTrait(trait))
        || (outer != null && outer.isFollowedBy(trait));
  }

  @Nullable Location findEnclosingTry() {
    return tryLocation != null || outer == null ? tryLocation : outer.findEnclosingTry();
  }
}
