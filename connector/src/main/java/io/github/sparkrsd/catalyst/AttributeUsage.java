package io.github.sparkrsd.catalyst;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.CheckOverflowInTableInsert;
import org.apache.spark.sql.catalyst.expressions.DynamicPruningSubquery;
import org.apache.spark.sql.catalyst.expressions.Empty2Null;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.RankLike;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.TaggingExpression;
import org.apache.spark.sql.catalyst.expressions.ToPrettyString;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.WindowSpecDefinition;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.First;
import org.apache.spark.sql.catalyst.expressions.objects.AssertNotNull;
import org.apache.spark.sql.catalyst.optimizer.NormalizeNaNAndZero;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.Deduplicate;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.RebalancePartitions;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionOperation;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.plans.logical.WindowGroupLimit;
import org.apache.spark.sql.execution.datasources.WriteFiles;

/**
 * Finds the attributes that a node evaluates, as opposed to selecting, grouping or sorting them.
 * Both lists are allowlists: an unknown operator or expression evaluates all that it references.
 */
final class AttributeUsage {
  /** Operators that only select, group or sort by the results of their expressions. */
  private static final List<Class<?>> SAFE_OPERATORS =
      List.of(
          Project.class,
          Aggregate.class,
          Deduplicate.class,
          Expand.class,
          Sort.class,
          Window.class,
          WindowGroupLimit.class,
          RepartitionOperation.class,
          RebalancePartitions.class,
          Union.class,
          Command.class,
          WriteFiles.class);

  /** Expressions that Spark itself wraps around a selected, grouped or sorted column. */
  private static final List<Class<?>> SAFE_EXPRESSIONS =
      List.of(
          Alias.class,
          SortOrder.class,
          TaggingExpression.class,
          NormalizeNaNAndZero.class,
          // show(), unions and writes
          ToPrettyString.class,
          Cast.class,
          CheckOverflowInTableInsert.class,
          AssertNotNull.class,
          Empty2Null.class,
          // dropDuplicates()
          AggregateExpression.class,
          First.class,
          // PARTITION BY and ORDER BY, which a rank function repeats as its children
          WindowExpression.class,
          WindowSpecDefinition.class,
          RankLike.class);

  private AttributeUsage() {}

  /** The attributes of the children of {@code node} that it evaluates. */
  static List<Attribute> findEvaluatedAttributes(LogicalPlan node) {
    List<Attribute> evaluated = new ArrayList<>();
    if (!isInstanceOfAny(SAFE_OPERATORS, node)) {
      evaluated.addAll(CatalystTrees.toList(node.references(), Attribute.class));
    }
    // references() omits an operand whose ID the node also outputs, as in INTERSECT ALL.
    for (Expression expression : CatalystTrees.getSequence(node, "expressions", Expression.class)) {
      collectEvaluatedAttributes(expression, evaluated);
    }
    return evaluated;
  }

  /** The subqueries whose results are operands in the expressions of {@code node}. */
  static List<LogicalPlan> findEvaluatedSubqueries(LogicalPlan node) {
    return CatalystTrees.getSequence(node, "expressions", Expression.class).stream()
        .flatMap(CatalystTrees::streamNodes)
        // A pruning subquery only repeats a join condition, but outputs every column of its side.
        .filter(expression -> expression instanceof SubqueryExpression)
        .filter(expression -> !(expression instanceof DynamicPruningSubquery))
        .map(expression -> ((SubqueryExpression) expression).plan())
        .toList();
  }

  private static void collectEvaluatedAttributes(Expression expression, List<Attribute> evaluated) {
    if (isInstanceOfAny(SAFE_EXPRESSIONS, expression)) {
      CatalystTrees.getSequence(expression, "children", Expression.class)
          .forEach(child -> collectEvaluatedAttributes(child, evaluated));
    } else if (!(expression instanceof Attribute)) {
      evaluated.addAll(CatalystTrees.toList(expression.references(), Attribute.class));
    }
  }

  private static boolean isInstanceOfAny(List<Class<?>> types, Object node) {
    return types.stream().anyMatch(type -> type.isInstance(node));
  }
}
