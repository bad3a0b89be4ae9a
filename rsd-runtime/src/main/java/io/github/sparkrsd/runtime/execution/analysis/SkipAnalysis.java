package io.github.sparkrsd.runtime.execution.analysis;

import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.language.script.AttributeName;
import io.github.sparkrsd.runtime.language.script.Statement;
import io.github.sparkrsd.runtime.pushdown.Condition;
import java.util.ArrayList;
import java.util.List;

/**
 * Decides which conditions of one query can skip iterations of a loop. They can if the iterations
 * are independent, their calls only read, and the condition's column is fixed for an iteration.
 */
public final class SkipAnalysis {
  /** A condition, and the value of its column at each push inside the loop. */
  public record SkipCondition(Condition condition, List<FixedValue> values) {}

  private final DependenceAnalysis analysis;
  private final List<Condition> conditions;

  public SkipAnalysis(DependenceAnalysis analysis, Settings settings, List<Condition> conditions) {
    String method = settings.getRawValue(RequestMethodAnalyzer.METHOD);
    this.analysis = analysis;
    this.conditions = method == null || method.equalsIgnoreCase("GET") ? conditions : List.of();
  }

  public List<SkipCondition> findSkipConditions(Statement.Loop loop) {
    List<SkipCondition> skipConditions = new ArrayList<>();
    for (Condition condition : conditions) {
      List<FixedValue> values =
          analysis.getFixedColumns(loop).get(AttributeName.toLowerCase(condition.column()));
      if (values != null) {
        skipConditions.add(new SkipCondition(condition, values));
      }
    }
    return skipConditions;
  }

  /** Names the loops and the columns that skip their iterations; empty if there are none. */
  public String describeSkips() {
    List<String> descriptions = new ArrayList<>();
    for (Statement.Loop loop : analysis.getScript().getLoops()) {
      List<String> columns =
          findSkipConditions(loop).stream()
              .map(each -> each.condition().column())
              .distinct()
              .toList();
      if (!columns.isEmpty()) {
        descriptions.add("iterations of the loop at " + loop.location() + " by " + columns);
      }
    }
    return String.join("; ", descriptions);
  }
}
