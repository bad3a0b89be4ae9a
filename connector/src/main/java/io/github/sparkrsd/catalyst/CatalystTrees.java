package io.github.sparkrsd.catalyst;

import io.github.sparkrsd.read.RsdScan;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.types.StructType;
import scala.collection.immutable.$colon$colon;
import scala.collection.immutable.Nil$;
import scala.collection.immutable.Seq;

/**
 * Traverses and builds Catalyst trees. Methods with a {@code Seq} in their signature are called by
 * reflection, because it is a different class in Scala 2.12 and 2.13.
 */
final class CatalystTrees {
  private CatalystTrees() {}

  static List<LogicalPlan> getChildren(LogicalPlan plan) {
    return getSequence(plan, "children", LogicalPlan.class);
  }

  static List<Attribute> getOutput(LogicalPlan plan) {
    return getSequence(plan, "output", Attribute.class);
  }

  /** Every node, those of subqueries included. */
  static Stream<LogicalPlan> streamNodes(LogicalPlan plan) {
    List<LogicalPlan> nodes = new ArrayList<>(List.of(plan));
    for (int i = 0; i < nodes.size(); i++) {
      nodes.addAll(getChildren(nodes.get(i)));
      nodes.addAll(getSequence(nodes.get(i), "subqueries", LogicalPlan.class));
    }
    return nodes.stream();
  }

  static Stream<Expression> streamNodes(Expression expression) {
    List<Expression> nodes = new ArrayList<>(List.of(expression));
    for (int i = 0; i < nodes.size(); i++) {
      nodes.addAll(getSequence(nodes.get(i), "children", Expression.class));
    }
    return nodes.stream();
  }

  static List<Expression> splitConjuncts(Expression condition) {
    if (!(condition instanceof And and)) {
      return List.of(condition);
    }
    List<Expression> all = new ArrayList<>(splitConjuncts(and.left()));
    all.addAll(splitConjuncts(and.right()));
    return all;
  }

  static LogicalPlan mapChildren(LogicalPlan plan, UnaryOperator<LogicalPlan> transform) {
    return plan.mapChildren(transform::apply);
  }

  /** Transforms the subqueries in the expressions of {@code plan}, but not of its children. */
  static LogicalPlan mapSubqueries(
      LogicalPlan plan, Function<SubqueryExpression, Expression> transform) {
    return plan.mapExpressions(expression -> mapSubqueries(expression, transform));
  }

  static Expression mapSubqueries(
      Expression expression, Function<SubqueryExpression, Expression> transform) {
    return expression instanceof SubqueryExpression subquery
        ? transform.apply(subquery)
        : expression.mapChildren(child -> mapSubqueries(child, transform));
  }

  static Expression mapPlan(SubqueryExpression subquery, UnaryOperator<LogicalPlan> transform) {
    return subquery.withNewPlan(transform.apply(subquery.plan()));
  }

  /** The scan of a batch or streaming leaf, whose classes differ between versions. */
  static Optional<RsdScan> findScan(LogicalPlan plan) {
    return getArguments(plan)
        .filter(RsdScan.class::isInstance)
        .map(RsdScan.class::cast)
        .findFirst();
  }

  static LogicalPlan withScan(LogicalPlan leaf, RsdScan scan) {
    return leaf.makeCopy(
        getArguments(leaf).map(old -> old instanceof RsdScan ? scan : old).toArray());
  }

  /** A copy of a scan's leaf, whose only sequence argument is its output. */
  static LogicalPlan withOutput(LogicalPlan leaf, List<Attribute> output) {
    return leaf.makeCopy(
        getArguments(leaf)
            .map(old -> old instanceof scala.collection.Seq ? toSequence(output) : old)
            .toArray());
  }

  static LogicalPlan selectNamed(List<? extends Expression> namedExpressions, LogicalPlan child) {
    return newInstance(Project.class, toSequence(namedExpressions), child);
  }

  /** An attribute with a new ID for each field. */
  static List<Attribute> toAttributes(StructType schema) {
    return Arrays.stream(schema.fields()).<Attribute>map(DataTypeUtils::toAttribute).toList();
  }

  static Alias createAlias(Expression expression, String name, ExprId id) {
    return newInstance(
        Alias.class, expression, name, id, Nil$.MODULE$, scala.Option.empty(), Nil$.MODULE$);
  }

  static void copyField(Field field, Object source, Object target) {
    try {
      field.setAccessible(true);
      field.set(target, field.get(source));
    } catch (ReflectiveOperationException e) {
      throw toLinkageError(field.getName(), e);
    }
  }

  private static Stream<Object> getArguments(LogicalPlan plan) {
    return IntStream.range(0, plan.productArity()).mapToObj(plan::productElement);
  }

  static LogicalPlan createProject(List<Expression> expressions, LogicalPlan child) {
    List<Alias> aliases = new ArrayList<>();
    for (Expression expression : expressions) {
      aliases.add(createAlias(expression, "key" + aliases.size(), NamedExpression.newExprId()));
    }
    return selectNamed(aliases, child);
  }

  static <T> List<T> getSequence(Object owner, String getter, Class<T> type) {
    try {
      return toList(owner.getClass().getMethod(getter).invoke(owner), type);
    } catch (ReflectiveOperationException e) {
      throw toLinkageError(getter, e);
    }
  }

  static <T> List<T> toList(Object collection, Class<T> type) {
    List<T> elements = new ArrayList<>();
    scala.collection.Iterator<?> iterator = ((scala.collection.Iterable<?>) collection).iterator();
    while (iterator.hasNext()) {
      elements.add(type.cast(iterator.next()));
    }
    return elements;
  }

  /** Calls a method whose only parameter is a sequence. */
  static Object invokeWithSequence(Object owner, String name, List<?> elements) {
    try {
      return Arrays.stream(owner.getClass().getMethods())
          .filter(method -> method.getName().equals(name))
          .findFirst()
          .orElseThrow(NoSuchMethodException::new)
          .invoke(owner, toSequence(elements));
    } catch (ReflectiveOperationException e) {
      throw toLinkageError(name, e);
    }
  }

  static <T> T newInstance(Class<T> type, Object... arguments) {
    try {
      return type.cast(
          Arrays.stream(type.getConstructors())
              .filter(constructor -> constructor.getParameterCount() == arguments.length)
              .findFirst()
              .orElseThrow(NoSuchMethodException::new)
              .newInstance(arguments));
    } catch (ReflectiveOperationException e) {
      throw toLinkageError(type.getName(), e);
    }
  }

  @SuppressWarnings("unchecked")
  static <T> Seq<T> toSequence(List<? extends T> elements) {
    var sequence = (scala.collection.immutable.List<T>) (Object) Nil$.MODULE$;
    for (int i = elements.size() - 1; i >= 0; i--) {
      sequence = new $colon$colon<>(elements.get(i), sequence);
    }
    return sequence;
  }

  private static LinkageError toLinkageError(String member, ReflectiveOperationException e) {
    if (e instanceof InvocationTargetException && e.getCause() instanceof RuntimeException thrown) {
      throw thrown;
    }
    return new LinkageError("Cannot call " + member, e);
  }
}
