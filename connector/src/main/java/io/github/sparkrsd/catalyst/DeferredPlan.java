package io.github.sparkrsd.catalyst;

import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/** A leaf that hides {@code source} from optimizer rules until {@link BindingRule} replaces it. */
final class DeferredPlan extends LogicalNode {
  private final LogicalPlan source;
  private final UnaryOperator<LogicalPlan> resolver;
  private @Nullable LogicalPlan resolved;

  DeferredPlan(LogicalPlan source, UnaryOperator<LogicalPlan> resolver) {
    super(List.of());
    this.source = source;
    this.resolver = resolver;
  }

  LogicalPlan getSource() {
    return source;
  }

  /** The replacement of this leaf. Only the first call applies {@code rewriteSource}. */
  LogicalPlan resolvePlan(UnaryOperator<LogicalPlan> rewriteSource) {
    if (resolved == null) {
      resolved = resolver.apply(rewriteSource.apply(source));
    }
    return resolved;
  }

  @Override
  LogicalPlan withInputs(List<LogicalPlan> newInputs) {
    return new DeferredPlan(source, resolver);
  }

  @Override
  public Seq<Attribute> output() {
    return CatalystTrees.toSequence(CatalystTrees.getOutput(source));
  }
}
