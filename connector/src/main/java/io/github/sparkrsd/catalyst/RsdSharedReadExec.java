package io.github.sparkrsd.catalyst;

import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.Seq;

/** Outputs the rows of a {@link RowCache}, and executes its scan only if that cache is empty. */
final class RsdSharedReadExec extends SparkPlan {
  private static final long serialVersionUID = 1L;

  private final SparkPlan child;
  private final transient Supplier<RowCache> cache;

  RsdSharedReadExec(SparkPlan child, Supplier<RowCache> cache) {
    this.child = child;
    this.cache = cache;
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return cache.get().getOrLoadRows(child);
  }

  /** Equal scans have equal rows, so Spark may reuse an exchange above this node. */
  @Override
  public boolean equals(Object other) {
    return other instanceof RsdSharedReadExec read && child.equals(read.child);
  }

  @Override
  public int hashCode() {
    return child.hashCode();
  }

  @Override
  public Seq<Attribute> output() {
    return CatalystTrees.toSequence(CatalystTrees.getSequence(child, "output", Attribute.class));
  }

  @Override
  public Seq<SparkPlan> children() {
    return CatalystTrees.toSequence(List.of(child));
  }

  @Override
  public SparkPlan withNewChildrenInternal(scala.collection.IndexedSeq<SparkPlan> nodes) {
    return makeCopy(CatalystTrees.toList(nodes, SparkPlan.class).toArray());
  }

  /** The signature in Scala 2.13. */
  public TreeNode<SparkPlan> withNewChildrenInternal(
      scala.collection.immutable.IndexedSeq<SparkPlan> nodes) {
    return makeCopy(CatalystTrees.toList(nodes, SparkPlan.class).toArray());
  }

  @Override
  public SparkPlan makeCopy(Object[] arguments) {
    SparkPlan copy = new RsdSharedReadExec((SparkPlan) arguments[0], cache);
    copy.copyTagsFrom(this);
    return copy;
  }

  @Override
  public SparkPlan clone() {
    return makeCopy(new Object[] {child.clone()});
  }

  @Override
  public int productArity() {
    return 1;
  }

  @Override
  public Object productElement(int index) {
    return child;
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof RsdSharedReadExec;
  }
}
