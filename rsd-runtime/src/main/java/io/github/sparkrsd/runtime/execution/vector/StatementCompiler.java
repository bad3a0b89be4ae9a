package io.github.sparkrsd.runtime.execution.vector;

import io.github.sparkrsd.runtime.language.script.AttributeName;
import io.github.sparkrsd.runtime.language.script.Statement;
import java.util.ArrayList;
import java.util.List;

/** Compiles the statements of one body. */
final class StatementCompiler {
  interface VectorStatement {
    /** Returns the rows of {@code selection}, which is not empty, that reach the next statement. */
    Selection executeRows(BatchState state, Selection selection);
  }

  private record Branch(ConditionCompiler.VectorCondition condition, VectorStatement body) {}

  /** The interpreter executes the one batch in which a row ends the loop. */
  private static final VectorStatement DEOPTIMIZE =
      (state, selection) -> {
        throw new Deoptimization();
      };

  private final Obstacles obstacles;
  private final ExpressionCompiler expressions;
  private final ConditionCompiler conditions;
  private final List<AttributeName> writtenNames = new ArrayList<>();

  StatementCompiler(Obstacles obstacles) {
    this.obstacles = obstacles;
    expressions = new ExpressionCompiler(obstacles);
    conditions = new ConditionCompiler(obstacles, expressions);
  }

  /** Returns the names that the compiled statements may write. */
  List<AttributeName> getWrittenNames() {
    return writtenNames;
  }

  VectorStatement compileBlock(List<Statement> block) {
    List<VectorStatement> statements = block.stream().map(this::compileStatement).toList();
    return (state, selection) -> {
      Selection remaining = selection;
      for (int i = 0; i < statements.size() && !remaining.isEmpty(); i++) {
        remaining = statements.get(i).executeRows(state, remaining);
      }
      return remaining;
    };
  }

  private VectorStatement compileStatement(Statement statement) {
    obstacles.setLocation(statement.location());
    if (statement instanceof Statement.Assign assign) {
      return compileAssign(assign);
    } else if (statement instanceof Statement.Push push) {
      String item = push.item() == null ? "" : obstacles.requireConstantName(push.item()).item();
      return (state, selection) -> {
        state.pushItem(item, selection, push.location());
        return selection;
      };
    } else if (statement instanceof Statement.Conditional conditional) {
      return compileConditional(conditional);
    } else if (statement instanceof Statement.Copy copy) {
      return compileCopy(copy);
    } else if (statement instanceof Statement.Unset unset) {
      return compileUnset(unset);
    } else if (statement instanceof Statement.Jump jump) {
      return jump.isBreak() ? DEOPTIMIZE : (state, selection) -> Selection.EMPTY;
    } else if (statement instanceof Statement.Loop) {
      obstacles.addObstacle(
          statement instanceof Statement.Call ? "calls an operation" : "is a nested loop");
    } else if (statement instanceof Statement.Try tryStatement) {
      return compileTry(tryStatement);
    } else if (!(statement instanceof Statement.Throw)) {
      obstacles.addObstacle("writes text to a value");
    }
    return DEOPTIMIZE;
  }

  private AttributeName declareWrite(AttributeName name) {
    if (name.item().equals("_log") || name.item().equals(AttributeName.CONNECTION)) {
      obstacles.addObstacle("writes to " + name.item());
    }
    writtenNames.add(name);
    return name;
  }

  private VectorStatement compileAssign(Statement.Assign assign) {
    AttributeName name = declareWrite(obstacles.requireSingleAttribute(assign.target()));
    VectorExpression value = expressions.compileTemplate(assign.value());
    return (state, selection) -> {
      TextVector values = value.evaluateRows(state, selection);
      state.registerSecrets(name, values, selection);
      state.getItem(name.item()).createItem(selection);
      state.writeValues(name, values, selection);
      return selection;
    };
  }

  private VectorStatement compileCopy(Statement.Copy copy) {
    AttributeName source = obstacles.requireSingleAttribute(copy.from());
    AttributeName target = declareWrite(obstacles.requireSingleAttribute(copy.to()));
    return (state, selection) -> {
      state.getItem(target.item()).createItem(selection);
      state.recordSideEffect(target, selection);
      TextVector values = state.readValues(source, selection);
      Selection copiedRows = selection.subtractRows(selection.filterUnsetRows(values.column()));
      if (!copiedRows.isEmpty()) {
        state.writeValues(target, values, copiedRows);
      }
      return selection;
    };
  }

  private VectorStatement compileUnset(Statement.Unset unset) {
    AttributeName name = declareWrite(obstacles.requireConstantName(unset.target()));
    if (name.key().isEmpty()) {
      return (state, selection) -> {
        state.getItem(name.item()).removeItem(selection);
        state.recordSideEffect(name, selection);
        return selection;
      };
    }
    obstacles.requireSingleAttribute(unset.target());
    return (state, selection) -> {
      state.writeValues(name, TextVector.UNSET, selection);
      return selection;
    };
  }

  /**
   * The handlers are not compiled, because the interpreter executes a batch in which a row fails.
   */
  private VectorStatement compileTry(Statement.Try tryStatement) {
    VectorStatement body = compileBlock(tryStatement.body());
    VectorStatement cleanup = compileBlock(tryStatement.cleanup());
    return (state, selection) -> {
      Selection completed = body.executeRows(state, selection);
      Selection skippedByCleanup = selection.subtractRows(cleanup.executeRows(state, selection));
      return completed.filterRows(row -> !skippedByCleanup.containsRow(row));
    };
  }

  private VectorStatement compileConditional(Statement.Conditional conditional) {
    List<Branch> branches = new ArrayList<>();
    for (Statement.Branch branch : conditional.branches()) {
      obstacles.setLocation(branch.location());
      branches.add(
          new Branch(conditions.compileCondition(branch.condition()), compileBlock(branch.body())));
    }
    branches.add(
        new Branch((state, selection) -> selection, compileBlock(conditional.otherwise())));
    return (state, selection) -> {
      Selection unmatched = selection;
      Selection remaining = selection;
      for (int i = 0; i < branches.size() && !unmatched.isEmpty(); i++) {
        Selection matched = branches.get(i).condition().selectRows(state, unmatched);
        Selection completed = branches.get(i).body().executeRows(state, matched);
        remaining = remaining.subtractRows(matched.subtractRows(completed));
        unmatched = unmatched.subtractRows(matched);
      }
      return remaining;
    };
  }
}
