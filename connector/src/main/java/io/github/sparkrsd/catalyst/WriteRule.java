package io.github.sparkrsd.catalyst;

import org.apache.spark.sql.catalyst.plans.logical.AppendData;
import org.apache.spark.sql.catalyst.plans.logical.DeleteFromTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;
import org.apache.spark.sql.catalyst.plans.logical.UpdateTable;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;

/**
 * Identifies positional inserts, whose columns Spark does not rename under {@code
 * ACCEPT_ANY_SCHEMA}, and rejects UPDATE, DELETE and MERGE.
 */
final class WriteRule extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    if (plan instanceof AppendData append) {
      if (append.write().isDefined()
          && append.write().get() instanceof WriteSupport.Append write
          && !append.isByName()) {
        write.matchColumnsByPosition();
      }
    } else if (plan instanceof UpdateTable update) {
      rejectStatement("UPDATE", update.table());
    } else if (plan instanceof DeleteFromTable delete) {
      rejectStatement("DELETE", delete.table());
    } else if (plan instanceof MergeIntoTable merge) {
      rejectStatement("MERGE", merge.targetTable());
    }
    return plan;
  }

  private static void rejectStatement(String statement, LogicalPlan target) {
    for (LogicalPlan node : CatalystTrees.streamNodes(target).toList()) {
      LogicalPlan leaf = node instanceof DataSourceV2ScanRelation scan ? scan.relation() : node;
      if (leaf instanceof DataSourceV2Relation relation
          && relation.table() instanceof WriteSupport.Target table) {
        throw WriteSupport.createUnsupportedError(statement, table.name());
      }
    }
  }
}
