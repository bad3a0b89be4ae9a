package io.github.sparkrsd.catalyst;

import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** A scan whose rows are read once and stored. It is planned as {@link RsdSharedReadExec}. */
final class RsdSharedRead extends LogicalNode {
  private final Supplier<RowCache> cache;

  /** {@code cache} may run the jobs that compute the scan's join keys. */
  RsdSharedRead(LogicalPlan child, Supplier<RowCache> cache) {
    super(List.of(child));
    this.cache = cache;
  }

  Supplier<RowCache> getCache() {
    return cache;
  }

  @Override
  LogicalPlan withInputs(List<LogicalPlan> newInputs) {
    return new RsdSharedRead(newInputs.get(0), cache);
  }
}
