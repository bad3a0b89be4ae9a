package io.github.sparkrsd.table;

import io.github.sparkrsd.catalyst.CatalystSupport;
import io.github.sparkrsd.catalyst.WriteSupport;
import io.github.sparkrsd.read.RsdScanBuilder;
import io.github.sparkrsd.read.SparkTypes;
import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.table.OptionWarnings;
import io.github.sparkrsd.runtime.table.ResolvedTable;
import io.github.sparkrsd.write.RsdWriteBuilder;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.SupportsWrite;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TruncatableTable;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** A script as a Spark table. */
public final class RsdTable
    implements SupportsRead, SupportsWrite, TruncatableTable, WriteSupport.Target {
  private static final Set<TableCapability> CAPABILITIES =
      Set.of(
          TableCapability.BATCH_READ,
          TableCapability.MICRO_BATCH_READ,
          TableCapability.BATCH_WRITE,
          TableCapability.STREAMING_WRITE,
          // A write may have any subset of the columns.
          TableCapability.ACCEPT_ANY_SCHEMA,
          // Declared so that RsdWriteBuilder, not Spark, rejects an overwrite.
          TableCapability.OVERWRITE_BY_FILTER,
          TableCapability.OVERWRITE_DYNAMIC);

  private final ResolvedTable table;
  private final Settings initialSettings;
  private final StructType schema;

  public RsdTable(ResolvedTable table, Settings initialSettings) {
    this.table = table;
    this.initialSettings = initialSettings;
    this.schema = SparkTypes.toSchema(table.getColumns());
  }

  /** This table with a user-specified schema. */
  public RsdTable withSchema(StructType userSchema) {
    return new RsdTable(table.withColumns(SparkTypes.toColumns(userSchema)), initialSettings);
  }

  /** Whether {@code reloaded} has the same script source and settings as this table. */
  public boolean isSame(ResolvedTable reloaded) {
    return table.script().getSource().equals(reloaded.script().getSource())
        && table.settings().equals(reloaded.settings());
  }

  @Override
  public String name() {
    return table.name();
  }

  // Deprecated in favour of columns(), but abstract in every supported Spark version.
  @SuppressWarnings("deprecation")
  @Override
  public StructType schema() {
    return schema;
  }

  @Override
  public Map<String, String> properties() {
    String description = table.script().getInfo().description();
    return description.isBlank() ? Map.of() : Map.of(TableCatalog.PROP_COMMENT, description);
  }

  @Override
  public Set<TableCapability> capabilities() {
    // Spark calls this during analysis of each query, the last phase that can add an optimizer
    // rule.
    CatalystSupport.installRule();
    return CAPABILITIES;
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    return new RsdScanBuilder(
        table.script(), table.getColumns(), mergeSettings(options), SparkSession.active());
  }

  @Override
  public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    return new RsdWriteBuilder(
        new ResolvedTable(table.name(), table.script(), mergeSettings(info.options())),
        info,
        SparkSession.active());
  }

  @Override
  public boolean truncateTable() {
    throw WriteSupport.createUnsupportedError("TRUNCATE", name());
  }

  /** A catalog's table can get further options from the reader or the writer. */
  private Settings mergeSettings(CaseInsensitiveStringMap options) {
    Settings added =
        TableSource.resolveSettings(options.asCaseSensitiveMap()).withoutMatching(initialSettings);
    OptionWarnings.logWarnings(added, table.script());
    return table.settings().withOverrides(added);
  }

  @Override
  public String toString() {
    return name();
  }
}
