package io.github.sparkrsd.catalyst;

import java.util.List;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** The root of a query that reads RSD tables. It is planned as {@link RsdQueryExec}. */
final class RsdQuery extends LogicalNode {
  private final QueryState state;

  RsdQuery(LogicalPlan child, QueryState state) {
    super(List.of(child));
    this.state = state;
  }

  QueryState getState() {
    return state;
  }

  @Override
  LogicalPlan withInputs(List<LogicalPlan> newInputs) {
    return new RsdQuery(newInputs.get(0), state);
  }
}
