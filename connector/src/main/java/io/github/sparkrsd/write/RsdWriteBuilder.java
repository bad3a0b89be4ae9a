package io.github.sparkrsd.write;

import io.github.sparkrsd.catalyst.WriteSupport;
import io.github.sparkrsd.read.SparkTypes;
import io.github.sparkrsd.runtime.common.config.ReadOptions;
import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.data.vector.Column;
import io.github.sparkrsd.runtime.table.ResolvedTable;
import io.github.sparkrsd.runtime.write.WritePlan;
import java.time.ZoneId;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.write.BatchWrite;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.SupportsDynamicOverwrite;
import org.apache.spark.sql.connector.write.SupportsOverwriteV2;
import org.apache.spark.sql.connector.write.Write;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.connector.write.streaming.StreamingWrite;
import org.apache.spark.sql.internal.connector.SupportsStreamingUpdateAsAppend;

/** Builds an append. It implements the overwrite interfaces to reject them with our own message. */
public final class RsdWriteBuilder
    implements SupportsOverwriteV2, SupportsDynamicOverwrite, SupportsStreamingUpdateAsAppend {
  private final ResolvedTable table;
  private final LogicalWriteInfo info;
  private final SparkSession session;

  public RsdWriteBuilder(ResolvedTable table, LogicalWriteInfo info, SparkSession session) {
    this.table = table;
    this.info = info;
    this.session = session;
  }

  @Override
  public WriteBuilder overwrite(Predicate[] predicates) {
    throw WriteSupport.createUnsupportedError("Overwriting", table.name());
  }

  @Override
  public WriteBuilder overwriteDynamicPartitions() {
    throw WriteSupport.createUnsupportedError("Overwriting", table.name());
  }

  @Override
  public Write build() {
    return new RsdWrite();
  }

  /** Resolves the columns at execution, after the optimizer has identified a positional insert. */
  private final class RsdWrite implements Write, WriteSupport.Append {
    private List<String> columnNames = List.of(info.schema().fieldNames());

    @Override
    public void matchColumnsByPosition() {
      List<String> tableColumns = table.getColumns().stream().map(Column::name).toList();
      if (tableColumns.size() != columnNames.size()) {
        throw RsdException.ofFatal(
            "An INSERT without a column list needs a value for each of the %d columns of %s (%s), but has %d. Add a column list, or BY NAME."
                .formatted(
                    tableColumns.size(),
                    table.name(),
                    String.join(", ", tableColumns),
                    columnNames.size()));
      }
      columnNames = tableColumns;
    }

    @Override
    public BatchWrite toBatch() {
      return createJob();
    }

    @Override
    public StreamingWrite toStreaming() {
      return createJob();
    }

    @Override
    public CustomMetric[] supportedCustomMetrics() {
      return WriteMetrics.createMetrics();
    }

    @Override
    public String toString() {
      return "RsdWrite " + table.name();
    }

    private WriteJob createJob() {
      ZoneId sessionZone = SparkTypes.getSessionZone(session);
      ZoneId zone = table.settings().findValue(ReadOptions.TIME_ZONE).orElse(sessionZone);
      WritePlan plan = WritePlan.of(table.script(), table.settings(), columnNames, zone);
      RowConverter converter = new RowConverter(info.schema(), plan.getColumns(), sessionZone);
      return new WriteJob(plan, converter, info.queryId(), session);
    }
  }
}
