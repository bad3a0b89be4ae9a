package io.github.sparkrsd.table;

import io.github.sparkrsd.files.SparkFiles;
import io.github.sparkrsd.rpc.ScanHandle;
import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.common.io.Counters;
import io.github.sparkrsd.runtime.common.io.FileAccess;
import io.github.sparkrsd.runtime.common.util.OnceLogger;
import io.github.sparkrsd.runtime.data.vector.Column;
import io.github.sparkrsd.runtime.operation.RuntimeServices;
import io.github.sparkrsd.runtime.table.ResolvedTable;
import io.github.sparkrsd.runtime.table.TableResolver;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Resolves tables from options, using the file systems and the driver of the active session. */
public final class TableSource {
  private static final Logger LOG = LoggerFactory.getLogger(TableSource.class);

  private final Settings settings;
  private final FileAccess files = SparkFiles.of(SparkSession.active());

  public TableSource(Settings settings) {
    this.settings = settings;
  }

  /**
   * Resolves secret references in {@code options}. Configures redaction first, as resolution may
   * fail.
   */
  public static Settings resolveSettings(Map<String, String> options) {
    OptionRedaction.redactOptions(SparkSession.active(), options.keySet());
    return Settings.of(options, SparkFiles.of(SparkSession.active()));
  }

  public ResolvedTable openTable() {
    return openTable(List.of());
  }

  /** The columns of a user-specified schema replace a sample that has no rows. */
  public ResolvedTable openTable(List<Column> declaredColumns) {
    ResolvedTable table =
        TableResolver.openTable(settings, this::createServices, files, declaredColumns);
    table.script().getWarnings().forEach(warning -> OnceLogger.warnOnce(LOG, warning.toString()));
    return table;
  }

  /** Opens the table, and writes its file if {@code GenerateSchemaFiles} is {@code OnCreate}. */
  public ResolvedTable createTable() {
    return TableResolver.createTable(settings, this::createServices, files);
  }

  public List<String> listTableNames() {
    return TableResolver.listTableNames(settings, this::createServices, files);
  }

  private RuntimeServices createServices() {
    return ScanHandle.openScan(settings, files).createServices(files, new Counters());
  }
}
