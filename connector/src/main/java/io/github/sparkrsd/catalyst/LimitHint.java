package io.github.sparkrsd.catalyst;

import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;

/** Passes a scan the limit whose pushdown a filter prevents, as in {@code where(..).show()}. */
final class LimitHint {
  private LimitHint() {}

  static void propagateLimit(LogicalPlan node) {
    if (node instanceof LocalLimit limit
        && limit.limitExpr() instanceof Literal literal
        && literal.value() instanceof Integer rowCount) {
      LogicalPlan descendant = limit.child();
      while (descendant instanceof Filter || descendant instanceof Project) {
        descendant = CatalystTrees.getChildren(descendant).get(0);
      }
      CatalystTrees.findScan(descendant).ifPresent(scan -> scan.setLimitHint(rowCount));
    }
  }
}
