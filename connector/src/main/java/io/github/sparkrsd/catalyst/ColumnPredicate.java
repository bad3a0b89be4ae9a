package io.github.sparkrsd.catalyst;

import io.github.sparkrsd.runtime.pushdown.Condition.Operator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.BinaryExpression;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Nondeterministic;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.ScalarSubquery;
import org.apache.spark.sql.catalyst.expressions.Unevaluable;
import org.apache.spark.sql.types.DataType;

/** A predicate that compares a per-row {@code subject} with row-independent {@code operands}. */
record ColumnPredicate(Expression subject, Operator operator, List<Expression> operands) {
  private static final Map<Class<?>, Operator> OPERATORS =
      Map.of(
          EqualTo.class, Operator.IN,
          GreaterThan.class, Operator.GREATER,
          GreaterThanOrEqual.class, Operator.GREATER_OR_EQUAL,
          LessThan.class, Operator.LESS,
          LessThanOrEqual.class, Operator.LESS_OR_EQUAL);

  static Optional<ColumnPredicate> of(Expression condition) {
    return matchComparison(condition)
        .filter(
            comparison ->
                comparison.operands().stream().allMatch(ColumnPredicate::isRowIndependent));
  }

  private static Optional<ColumnPredicate> matchComparison(Expression condition) {
    Operator operator = OPERATORS.get(condition.getClass());
    if (operator != null && condition instanceof BinaryExpression binary) {
      return Optional.of(
          isRowIndependent(binary.right())
              ? new ColumnPredicate(binary.left(), operator, List.of(binary.right()))
              : new ColumnPredicate(
                  binary.right(), flipOperator(operator), List.of(binary.left())));
    } else if (condition instanceof In in) {
      return Optional.of(
          new ColumnPredicate(
              in.value(), Operator.IN, CatalystTrees.getSequence(in, "list", Expression.class)));
    } else if (condition instanceof InSet in) {
      DataType type = in.child().dataType();
      List<Expression> values =
          CatalystTrees.toList(in.hset(), Object.class).stream()
              .<Expression>map(value -> new Literal(value, type))
              .toList();
      return Optional.of(new ColumnPredicate(in.child(), Operator.IN, values));
    } else if (condition instanceof Or or) {
      return of(or.left()).flatMap(left -> of(or.right()).flatMap(left::mergeDisjunct));
    }
    return Optional.empty();
  }

  private Optional<ColumnPredicate> mergeDisjunct(ColumnPredicate other) {
    if (operator != Operator.IN
        || other.operator != Operator.IN
        || !subject.semanticEquals(other.subject)) {
      return Optional.empty();
    }
    return Optional.of(
        new ColumnPredicate(
            subject, operator, Stream.concat(operands.stream(), other.operands.stream()).toList()));
  }

  private static boolean isRowIndependent(Expression operand) {
    return operand.references().isEmpty()
        && CatalystTrees.streamNodes(operand)
            .allMatch(
                node ->
                    node instanceof ScalarSubquery
                        || !(node instanceof Unevaluable || node instanceof Nondeterministic));
  }

  private static Operator flipOperator(Operator operator) {
    return switch (operator) {
      case IN -> Operator.IN;
      case GREATER -> Operator.LESS;
      case GREATER_OR_EQUAL -> Operator.LESS_OR_EQUAL;
      case LESS -> Operator.GREATER;
      case LESS_OR_EQUAL -> Operator.GREATER_OR_EQUAL;
    };
  }
}
