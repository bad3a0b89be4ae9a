package io.github.sparkrsd.catalyst;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Predicate;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.PivotFirst;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.TypedFilter;
import org.apache.spark.sql.catalyst.plans.logical.Window;

/** Extracts the predicates that a plan node applies to the rows of its children. */
final class PredicateExtractor {
  private PredicateExtractor() {}

  static List<Expression> extractPredicates(LogicalPlan node) {
    if (node instanceof Filter filter) {
      return CatalystTrees.splitConjuncts(filter.condition());
    }
    if (node instanceof Join join && join.condition().isDefined()) {
      return CatalystTrees.splitConjuncts(join.condition().get());
    }
    if (node instanceof TypedFilter filter) {
      // The function is opaque, so it may test any column that is deserialized for it.
      return List.of(filter.deserializer());
    }
    if (!(node instanceof Aggregate || node instanceof Window)) {
      return List.of();
    }
    return CatalystTrees.getSequence(node, "expressions", Expression.class).stream()
        .flatMap(CatalystTrees::streamNodes)
        .filter(AggregateExpression.class::isInstance)
        .flatMap(CatalystTrees::streamNodes)
        .flatMap(PredicateExtractor::extractAggregatePredicates)
        .toList();
  }

  private static Stream<Expression> extractAggregatePredicates(Expression expression) {
    if (expression instanceof AggregateExpression aggregate && aggregate.filter().isDefined()) {
      return Stream.of(aggregate.filter().get());
    }
    if (expression instanceof PivotFirst pivot) {
      return Stream.of(pivot.pivotColumn());
    }
    if (expression instanceof If || expression instanceof CaseWhen) {
      // The children alternate between condition and value; the else value is last.
      List<Expression> children =
          CatalystTrees.getSequence(expression, "children", Expression.class);
      return IntStream.range(0, children.size() / 2).mapToObj(i -> children.get(2 * i));
    }
    return expression instanceof Predicate ? Stream.of(expression) : Stream.empty();
  }
}
