package io.github.sparkrsd.catalyst;

import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import scala.collection.immutable.Seq;

/**
 * The base of our logical nodes, which compare by identity. A method that returns an immutable
 * {@code Seq} overrides in Scala 2.13, and its bridge method overrides in Scala 2.12.
 */
abstract class LogicalNode extends LogicalPlan {
  private final List<LogicalPlan> inputs;

  LogicalNode(List<LogicalPlan> inputs) {
    this.inputs = inputs;
  }

  abstract LogicalPlan withInputs(List<LogicalPlan> newInputs);

  final LogicalPlan getChild() {
    return inputs.get(0);
  }

  @Override
  public Seq<Attribute> output() {
    return CatalystTrees.toSequence(CatalystTrees.getOutput(getChild()));
  }

  @Override
  public final Seq<LogicalPlan> children() {
    return CatalystTrees.toSequence(inputs);
  }

  /** Prevents column pruning below this node. */
  @Override
  public final AttributeSet references() {
    return inputSet();
  }

  @Override
  public final LogicalPlan withNewChildrenInternal(scala.collection.IndexedSeq<LogicalPlan> nodes) {
    return withInputs(CatalystTrees.toList(nodes, LogicalPlan.class));
  }

  /** The signature in Scala 2.13. */
  public final TreeNode<LogicalPlan> withNewChildrenInternal(
      scala.collection.immutable.IndexedSeq<LogicalPlan> nodes) {
    return withInputs(CatalystTrees.toList(nodes, LogicalPlan.class));
  }

  @Override
  public final LogicalPlan makeCopy(Object[] arguments) {
    return withInputs(Arrays.stream(arguments).map(LogicalPlan.class::cast).toList());
  }

  @Override
  public final LogicalPlan clone() {
    return withInputs(inputs.stream().map(LogicalPlan::clone).toList());
  }

  @Override
  public final int productArity() {
    return inputs.size();
  }

  @Override
  public final Object productElement(int index) {
    return inputs.get(index);
  }

  @Override
  public final boolean canEqual(Object other) {
    return getClass().isInstance(other);
  }
}
