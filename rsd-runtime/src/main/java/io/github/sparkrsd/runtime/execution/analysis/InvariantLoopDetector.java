package io.github.sparkrsd.runtime.execution.analysis;

import io.github.sparkrsd.runtime.execution.analysis.Effects.Trait;
import io.github.sparkrsd.runtime.execution.analysis.Variables.Variable;
import io.github.sparkrsd.runtime.language.script.AttributeName;
import io.github.sparkrsd.runtime.language.script.Statement;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Finds the loops that are invariant across {@code rows@next} iterations and enclose a call that is
 * not, such as a login. Their rows do not indicate more data.
 */
final class InvariantLoopDetector {
  private final EffectAnalyzer analyzer;
  private final Set<Variable> tokenDependentVariables = new HashSet<>();

  private InvariantLoopDetector(EffectAnalyzer analyzer) {
    this.analyzer = analyzer;
  }

  /** For each call that depends on {@code rows@next}, its enclosing loops, if all are invariant. */
  static Map<Integer, List<Integer>> findByPagedCall(EffectAnalyzer analyzer) {
    InvariantLoopDetector detector = new InvariantLoopDetector(analyzer);
    detector.traceToken();
    Map<Integer, List<Integer>> enclosingLoopsByCall = new HashMap<>();
    analyzer.loops.forEach(
        (id, loopEffects) -> {
          if (!loopEffects.enclosingLoopIds().isEmpty()
              && detector.isPaged(id)
              && loopEffects.enclosingLoopIds().stream().noneMatch(detector::isPaged)) {
            enclosingLoopsByCall.put(id, loopEffects.enclosingLoopIds());
          }
        });
    return enclosingLoopsByCall;
  }

  private void traceToken() {
    for (int previousSize = -1; previousSize < tokenDependentVariables.size(); ) {
      previousSize = tokenDependentVariables.size();
      analyzer.effectsByStatement.forEach(
          (statement, effects) -> {
            if ((statement instanceof Statement.Loop loop && isPaged(loop.id()))
                || (!effects.hasTrait(Trait.CALLS) && readsToken(effects))) {
              tokenDependentVariables.addAll(effects.writes.keySet());
            }
          });
    }
  }

  private boolean isPaged(int loop) {
    return readsToken(Objects.requireNonNull(analyzer.loopInputs.get(loop)));
  }

  private boolean readsToken(Effects effects) {
    return effects.keys.contains(AttributeName.ROWS_NEXT)
        || !Collections.disjoint(effects.uses, tokenDependentVariables);
  }
}
