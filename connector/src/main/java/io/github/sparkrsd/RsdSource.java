package io.github.sparkrsd;

import io.github.sparkrsd.read.SparkTypes;
import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.data.vector.Column;
import io.github.sparkrsd.table.RsdTable;
import io.github.sparkrsd.table.TableSource;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/** {@code format("rsd")} and {@code USING rsd}. */
public final class RsdSource implements TableProvider, DataSourceRegister {
  private static final Pattern WRITER_CLASS =
      Pattern.compile("org\\.apache\\.spark\\.sql\\..*Data(Frame|Stream)Writer");
  private static final int MAX_CALLER_DEPTH = 5;

  /** Caches the table between inferSchema and getTable, so that discovery runs only once. */
  private @Nullable RsdTable inferredTable;

  @Override
  public String shortName() {
    return "rsd";
  }

  @Override
  public StructType inferSchema(CaseInsensitiveStringMap options) {
    inferredTable = openTable(options.asCaseSensitiveMap(), List.of());
    return inferredTable.schema();
  }

  @Override
  public boolean supportsExternalMetadata() {
    return true;
  }

  @Override
  public Table getTable(StructType schema, Transform[] partitioning, Map<String, String> options) {
    if (isCalledByWriter()) {
      return openTable(options, List.of());
    }
    RsdTable table =
        inferredTable != null ? inferredTable : openTable(options, SparkTypes.toColumns(schema));
    inferredTable = null;
    return schema.isEmpty() || schema.equals(table.schema()) ? table : table.withSchema(schema);
  }

  /**
   * A writer passes its DataFrame's schema where a reader passes the user's, and only the caller
   * distinguishes them. The former must not select or retype the script's columns.
   */
  private static boolean isCalledByWriter() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames
                    .limit(MAX_CALLER_DEPTH)
                    .anyMatch(frame -> WRITER_CLASS.matcher(frame.getClassName()).matches()));
  }

  private static RsdTable openTable(Map<String, String> options, List<Column> declaredColumns) {
    Settings settings = TableSource.resolveSettings(options);
    if (settings.getRawValue("paths") != null) {
      throw RsdException.ofFatal("load() takes one RSD file. Load each file and use union.");
    }
    return new RsdTable(new TableSource(settings).openTable(declaredColumns), settings);
  }
}
