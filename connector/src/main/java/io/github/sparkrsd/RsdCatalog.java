package io.github.sparkrsd;

import io.github.sparkrsd.catalyst.WriteSupport;
import io.github.sparkrsd.runtime.common.config.ReadOptions;
import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.schema.discovery.DiscoveryOptions;
import io.github.sparkrsd.runtime.schema.discovery.DiscoveryOptions.Generation;
import io.github.sparkrsd.table.CatalogSecrets;
import io.github.sparkrsd.table.RsdTable;
import io.github.sparkrsd.table.TableSource;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.sql.catalyst.analysis.NoSuchNamespaceException;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.NamespaceChange;
import org.apache.spark.sql.connector.catalog.SupportsNamespaces;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.connector.catalog.TableWritePrivilege;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * Exposes each RSD file of a directory or profile, or each table discovered at a URI, as a table.
 * The catalog's settings are the read options.
 */
public final class RsdCatalog implements TableCatalog, SupportsNamespaces {
  /**
   * Optional in table names, but required by {@code spark.catalog} and many SQL tools. Not
   * "default", for which {@code listTables()} would list the session catalog.
   */
  private static final String NAMESPACE = "api";

  private static final String SINGLE_NAMESPACE_HINT = "Its only namespace is '" + NAMESPACE + "'.";

  /** Spark's cache manager matches a table by object identity. */
  private final Map<String, RsdTable> tablesByName = new ConcurrentHashMap<>();

  private final Map<String, String> options = new ConcurrentHashMap<>();
  private String name = "";
  private boolean secretsLoaded;

  @Override
  public void initialize(String name, CaseInsensitiveStringMap options) {
    this.name = name;
    this.options.putAll(options.asCaseSensitiveMap());
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public String[] defaultNamespace() {
    return new String[] {NAMESPACE};
  }

  @Override
  public String[][] listNamespaces() {
    return new String[][] {defaultNamespace()};
  }

  @Override
  public String[][] listNamespaces(String[] parent) throws NoSuchNamespaceException {
    requireNamespace(parent);
    return parent.length == 0 ? listNamespaces() : new String[0][];
  }

  @Override
  public Map<String, String> loadNamespaceMetadata(String[] namespace)
      throws NoSuchNamespaceException {
    requireNamespace(namespace);
    return Map.of();
  }

  @Override
  public void createNamespace(String[] namespace, Map<String, String> metadata) {
    throw createReadOnlyError(SINGLE_NAMESPACE_HINT);
  }

  @Override
  public void alterNamespace(String[] namespace, NamespaceChange... changes) {
    throw createReadOnlyError(SINGLE_NAMESPACE_HINT);
  }

  @Override
  public boolean dropNamespace(String[] namespace, boolean cascade) {
    throw createReadOnlyError(SINGLE_NAMESPACE_HINT);
  }

  @Override
  public Identifier[] listTables(String[] namespace) throws NoSuchNamespaceException {
    requireNamespace(namespace);
    return new TableSource(getSettings())
        .listTableNames().stream()
            .map(table -> Identifier.of(defaultNamespace(), table))
            .toArray(Identifier[]::new);
  }

  @Override
  public Table loadTable(Identifier table) throws NoSuchTableException {
    Settings settings = getTableSettings(table);
    // With option path or script, any table name would resolve to that one script.
    boolean isSingleScript =
        settings.hasValue(ReadOptions.PATH) || settings.hasValue(ReadOptions.SCRIPT);
    if (!isKnownNamespace(table.namespace())
        || (isSingleScript && !containsTable(getSettings(), table))) {
      throw new NoSuchTableException(table);
    }
    try {
      var reloaded = new TableSource(settings).openTable();
      return tablesByName.compute(
          reloaded.name().toLowerCase(Locale.ROOT),
          (key, cached) ->
              cached != null && cached.isSame(reloaded)
                  ? cached
                  : new RsdTable(reloaded, settings));
    } catch (RsdException e) {
      // Listing after a failed request would repeat it, possibly with a wrong password.
      if (e.getKind() == RsdException.Kind.FATAL && !containsTable(getSettings(), table)) {
        throw new NoSuchTableException(table);
      }
      throw e;
    }
  }

  /** Spark cannot analyze UPDATE or MERGE under ACCEPT_ANY_SCHEMA, so they are rejected here. */
  @Override
  public Table loadTable(Identifier table, Set<TableWritePrivilege> privileges)
      throws NoSuchTableException {
    Table loaded = loadTable(table);
    if (!Set.of(TableWritePrivilege.INSERT).containsAll(privileges)) {
      throw WriteSupport.createUnsupportedError(
          "A statement that updates, deletes or overwrites rows", loaded.name());
    }
    return loaded;
  }

  /** Under {@code OnCreate} a table can be created until it has a file. */
  @Override
  public boolean tableExists(Identifier table) {
    return containsTable(
        createsFiles() ? getSettings().withOption(ReadOptions.URI.name(), "") : getSettings(),
        table);
  }

  // The replacement overload calls this one in every supported Spark version.
  @SuppressWarnings("deprecation")
  @Override
  public Table createTable(
      Identifier table, StructType schema, Transform[] partitions, Map<String, String> properties) {
    if (!createsFiles() || !schema.isEmpty() || !isKnownNamespace(table.namespace())) {
      throw createReadOnlyError(
          "CREATE TABLE only saves the file of a discovered table: omit the column list and the query, and set GenerateSchemaFiles to OnCreate.");
    }
    Settings settings = getTableSettings(table);
    return new RsdTable(new TableSource(settings).createTable(), settings);
  }

  @Override
  public Table alterTable(Identifier table, TableChange... changes) {
    throw createReadOnlyError("Edit the table's RSD file instead.");
  }

  @Override
  public boolean dropTable(Identifier table) {
    throw createReadOnlyError("Delete the table's RSD file instead.");
  }

  @Override
  public void renameTable(Identifier from, Identifier to) {
    throw createReadOnlyError("Rename the table's RSD file instead.");
  }

  private static boolean isKnownNamespace(String[] namespace) {
    return namespace.length == 0 || String.join(".", namespace).equalsIgnoreCase(NAMESPACE);
  }

  private static void requireNamespace(String[] namespace) throws NoSuchNamespaceException {
    if (!isKnownNamespace(namespace)) {
      throw new NoSuchNamespaceException(namespace);
    }
  }

  private static boolean containsTable(Settings settings, Identifier table) {
    return isKnownNamespace(table.namespace())
        && new TableSource(settings)
            .listTableNames().stream().anyMatch(table.name()::equalsIgnoreCase);
  }

  private boolean createsFiles() {
    return getSettings().getValue(DiscoveryOptions.GENERATE_SCHEMA_FILES) == Generation.ON_CREATE;
  }

  /** Secrets are not loaded in {@link #initialize}, where a different session may be active. */
  private synchronized Settings getSettings() {
    CatalogSecrets.renameSecrets(RsdCatalog.class);
    if (!secretsLoaded) {
      CatalogSecrets.getSecrets(name).forEach(options::putIfAbsent);
      secretsLoaded = true;
    }
    return TableSource.resolveSettings(options);
  }

  private Settings getTableSettings(Identifier table) {
    return getSettings().withOption(ReadOptions.TABLE.name(), table.name());
  }

  private RsdException createReadOnlyError(String hint) {
    return RsdException.ofFatal(
        "The table definitions of catalog " + name + " are read-only. " + hint);
  }
}
