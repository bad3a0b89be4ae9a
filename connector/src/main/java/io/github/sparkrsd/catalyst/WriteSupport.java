package io.github.sparkrsd.catalyst;

import io.github.sparkrsd.runtime.common.error.RsdException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.ui.SparkListenerDriverAccumUpdates;
import scala.Tuple2;

/** The parts of a write that the DataSourceV2 interfaces cannot express. */
public final class WriteSupport {
  private WriteSupport() {}

  /** Marks a table on which {@link WriteRule} rejects UPDATE, DELETE and MERGE. */
  public interface Target extends Table {}

  /** A write that {@link WriteRule} notifies if its statement has no column list. */
  public interface Append {
    void matchColumnsByPosition();
  }

  public static RsdException createUnsupportedError(String statement, String tableName) {
    return RsdException.ofFatal(
        """
        %s is not supported on the table %s. Write a DataFrame of the rows to change, with their key columns:
          df.write.format("rsd").mode("append").option("operation", "update").save("%s.rsd")
        The option operation is insert, update or delete."""
            .formatted(statement, tableName, tableName));
  }

  /**
   * Adds {@code amounts} to the metrics of the running write's plan node. Spark 3.5 has no
   * interface for a write's driver metrics. Call it on the thread that commits.
   */
  public static void postMetrics(SparkContext context, Map<String, Long> amounts) {
    try {
      String property = context.getLocalProperty(SQLExecution.EXECUTION_ID_KEY());
      long executionId = property == null ? -1 : Long.parseLong(property);
      QueryExecution execution = SQLExecution.getQueryExecution(executionId);
      if (execution == null) {
        return;
      }
      List<Tuple2<Long, Long>> updates = new ArrayList<>();
      amounts.forEach(
          (name, amount) -> {
            scala.Option<SQLMetric> metric = execution.executedPlan().metrics().get(name);
            if (metric.isDefined()) {
              metric.get().add((long) amount);
              updates.add(new Tuple2<>(metric.get().id(), amount));
            }
          });
      context
          .listenerBus()
          .post(
              CatalystTrees.newInstance(
                  SparkListenerDriverAccumUpdates.class,
                  executionId,
                  CatalystTrees.toSequence(updates)));
    } catch (LinkageError e) {
      CatalystSupport.warnIncompatible(e);
    }
  }
}
