package io.github.sparkrsd.runtime.execution.plan;

import io.github.sparkrsd.runtime.execution.analysis.DependenceAnalysis;
import io.github.sparkrsd.runtime.execution.analysis.LoopInfo;
import io.github.sparkrsd.runtime.language.script.Statement;
import io.github.sparkrsd.runtime.language.script.Statement.Loop;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether the driver can run a script and delegate its loops to tasks. It can if every row
 * is pushed inside a loop with independent iterations, and no call on the driver must follow them.
 */
final class SplitAnalysis {
  private final DependenceAnalysis analysis;
  private final List<Loop> loops = new ArrayList<>();
  private final @Nullable String obstacle;

  SplitAnalysis(DependenceAnalysis analysis, List<Statement> statements) {
    this.analysis = analysis;
    if (analysis.getRowsNextLocation() != null) {
      this.obstacle =
          analysis.getRowsNextLocation()
              + " sets rows@next, so each iteration depends on the previous one (sequential page numbers are still prefetched)";
    } else {
      this.obstacle = findObstacle(statements);
    }
  }

  boolean isPossible() {
    return obstacle == null;
  }

  /** Why {@link #isPossible} is false. */
  @Nullable String getObstacle() {
    return obstacle;
  }

  List<Loop> getLoops() {
    return loops;
  }

  boolean containsLoop(Loop loop) {
    return loops.stream().anyMatch(each -> each.id() == loop.id());
  }

  private @Nullable String findObstacle(List<Statement> statements) {
    for (Statement statement : statements) {
      String reason = findObstacle(statement);
      if (reason != null) {
        return reason;
      }
    }
    return null;
  }

  private @Nullable String findObstacle(Statement statement) {
    if (!analysis.containsPush(statement)) {
      boolean isOrderDependent = !loops.isEmpty() && analysis.containsCall(statement);
      return isOrderDependent
          ? statement.location() + " makes a call that must follow the rows before it"
          : null;
    }
    if (statement instanceof Statement.Conditional conditional) {
      return findObstacle(conditional);
    }
    if (statement instanceof Statement.Try) {
      return statement.location() + " handles the errors of everything inside it";
    }
    if (!(statement instanceof Loop loop) || !analysis.containsCall(loop)) {
      return statement.location() + " pushes rows that no call returns";
    }
    LoopInfo loopInfo = analysis.getLoopInfo(loop);
    loops.add(loop);
    if (loopInfo.serialReason() == null && !loopInfo.hasCalls() && loopInfo.usesRowIndex()) {
      return loop.location() + " depends on the position of each row";
    }
    return loopInfo.serialReason();
  }

  /** Only one branch runs, so the loops of one branch do not constrain the calls of another. */
  private @Nullable String findObstacle(Statement.Conditional conditional) {
    List<Loop> before = List.copyOf(loops);
    List<Loop> inside = new ArrayList<>();
    for (List<Statement> branch : conditional.getAlternatives()) {
      String reason = findObstacle(branch);
      if (reason != null) {
        return reason;
      }
      inside.addAll(loops.subList(before.size(), loops.size()));
      loops.subList(before.size(), loops.size()).clear();
    }
    loops.addAll(inside);
    return null;
  }
}
