package io.github.sparkrsd.runtime.table;

import io.github.sparkrsd.runtime.common.config.Option;
import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.data.vector.Column;
import io.github.sparkrsd.runtime.data.vector.DdlParser;
import java.util.List;

/** The options that override a table's column types. */
public final class SchemaOptions {
  public static final Option<List<Column>> SCHEMA_HINTS =
      new Option<>(
          "schemaHints",
          null,
          "Types for some columns or nested fields, in Spark DDL, such as `total double, buyer.zip string`.",
          false,
          SchemaOptions::parseHints);

  private SchemaOptions() {}

  private static List<Column> parseHints(String text) {
    try {
      return DdlParser.parseSchema(text);
    } catch (RsdException e) {
      throw new IllegalArgumentException(e.getDetail(), e);
    }
  }
}
