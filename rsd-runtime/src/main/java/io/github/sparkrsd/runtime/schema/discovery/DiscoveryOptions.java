package io.github.sparkrsd.runtime.schema.discovery;

import io.github.sparkrsd.runtime.common.config.Option;

/** The options for tables without a script. */
public final class DiscoveryOptions {
  /** When a discovered table's RSD file is written. */
  public enum Generation {
    NEVER,
    ON_USE,
    ON_START,
    ON_CREATE
  }

  /** How much of its path a column's name has. */
  public enum Qualification {
    NONE,
    PARENT,
    FULL
  }

  /** How types are found. */
  public enum TypeDetection {
    ROW_SCAN,
    NONE,
    COLUMN_COUNT
  }

  public static final Option<Integer> ROW_SCAN_DEPTH =
      Option.ofInteger(
          "RowScanDepth",
          null,
          -1,
          "Elements of each array that are sampled for columns and types; 0 for all. By default the whole first response, or the first 32 MB of files.");
  public static final Option<Boolean> FLATTEN_OBJECTS =
      Option.ofBoolean(
          "FlattenObjects", "true", "Whether nested objects become dotted columns, or stay text.");
  public static final Option<Integer> FLATTEN_ARRAYS =
      Option.ofInteger(
          "FlattenArrays",
          "0",
          -1,
          "How many elements of a nested array become columns such as `tags.0`; -1 for all. With 0 the array stays text.");
  public static final Option<TypeDetection> TYPE_DETECTION_SCHEME =
      Option.ofEnum(
          "TypeDetectionScheme",
          "RowScan",
          TypeDetection.class,
          "`None` makes every column a string.");
  public static final Option<Qualification> QUALIFY_COLUMNS =
      Option.ofEnum(
          "QualifyColumns",
          "None",
          Qualification.class,
          "`Parent` puts the array's name before each column's, and `Full` the whole path.");
  public static final Option<Boolean> AGGREGATE_FILES =
      Option.ofBoolean(
          "AggregateFiles",
          "false",
          "Makes a catalog list a directory of CSV files as one table, not as a table per file.");
  public static final Option<Generation> GENERATE_SCHEMA_FILES =
      Option.ofEnum(
          "GenerateSchemaFiles",
          "Never",
          Generation.class,
          "Writes RSD files to `Location`: `OnUse` for the table that is read, `OnStart` for all tables, `OnCreate` on `CREATE TABLE` in a catalog.");

  private DiscoveryOptions() {}
}
