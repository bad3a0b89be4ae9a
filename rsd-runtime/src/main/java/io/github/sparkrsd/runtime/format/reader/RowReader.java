package io.github.sparkrsd.runtime.format.reader;

import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.common.io.Body;
import io.github.sparkrsd.runtime.data.vector.TextBatch;
import io.github.sparkrsd.runtime.format.FormatOptions;
import io.github.sparkrsd.runtime.format.RowSpec;
import io.github.sparkrsd.runtime.format.path.LabelledPaths;
import java.util.function.Consumer;

/** Turns documents into rows of text. A reader may be reused, and by many threads at once. */
public interface RowReader {
  static RowReader of(RowSpec spec) {
    Settings settings = spec.settings();
    boolean labelled = new LabelledPaths(spec.rowPath()).findPath("row") != null;
    return switch (spec.format()) {
      case JSON ->
          labelled
                  || settings.getValue(FormatOptions.JSON_FORMAT)
                      == FormatOptions.JsonFormat.JSON_ROWS
              ? new JsonRowsReader(spec)
              : new PathReader(spec);
      case XML ->
          labelled
                  || settings.getValue(FormatOptions.XML_FORMAT)
                      == FormatOptions.XmlFormat.XML_TABLE
              ? new XmlTableReader(spec)
              : new PathReader(spec);
      case CSV -> new PathReader(spec);
    };
  }

  /**
   * Reads the whole body, which stays open.
   *
   * @param rows gets batches of about 4096 rows or 1 MB, none empty; it may throw to stop the read
   */
  default ParseResult readRows(Body body, Consumer<TextBatch> rows) {
    return readRows(body, "", rows);
  }

  /**
   * Reads one of several pages or files.
   *
   * @param keyPrefix makes this body's synthetic {@code _id} keys unique among all bodies
   */
  default ParseResult readRows(Body body, String keyPrefix, Consumer<TextBatch> rows) {
    return readUnfilteredRows(
        body,
        keyPrefix,
        batch -> {
          TextBatch filtered = batch.removeExcludedRows();
          if (filtered.rowCount() > 0) {
            rows.accept(filtered);
          }
        });
  }

  /** Also gives the rows that a predicate excludes, marked in {@link TextBatch#excludedRows}. */
  ParseResult readUnfilteredRows(Body body, String keyPrefix, Consumer<TextBatch> rows);
}
