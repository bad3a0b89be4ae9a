package io.github.sparkrsd.catalyst;

import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.RebalancePartitions;
import org.apache.spark.sql.catalyst.plans.logical.Repartition;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionByExpression;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.Window;

/** How the operators above a scan consume its rows. */
enum ScanUsage {
  /** A limit may stop the scan early. */
  PARTIAL,
  ONCE,
  /** Spark executes the scan's stage more than once, as when it samples range boundaries. */
  REPEATED;

  /** The usage of the children of {@code node}, given that this is the usage of {@code node}. */
  ScanUsage getChildUsage(LogicalPlan node) {
    if (node instanceof LocalLimit) {
      return PARTIAL;
    }
    if (node instanceof Sort sort && sort.global()) {
      // Under a limit, Spark keeps the top rows and samples nothing.
      return this == PARTIAL ? ONCE : REPEATED;
    }
    if (node instanceof RepartitionByExpression) {
      boolean isRange =
          CatalystTrees.getSequence(node, "partitionExpressions", Expression.class).stream()
              .anyMatch(SortOrder.class::isInstance);
      return isRange ? REPEATED : ONCE;
    }
    if (node instanceof Join join) {
      // A cartesian product computes each partition once for each partition of the other side. A
      // broadcast join has no shuffle, so it runs as often as its consumer.
      return this == REPEATED || !hasEquality(join) ? REPEATED : ONCE;
    }
    boolean shuffles =
        node instanceof Aggregate
            || node instanceof Window
            || node instanceof RebalancePartitions
            || (node instanceof Repartition repartition && repartition.shuffle());
    return shuffles ? ONCE : this;
  }

  private static boolean hasEquality(Join join) {
    return join.condition().isDefined()
        && CatalystTrees.splitConjuncts(join.condition().get()).stream()
            .anyMatch(conjunct -> conjunct instanceof EqualTo || conjunct instanceof EqualNullSafe);
  }
}
