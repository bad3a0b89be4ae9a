package io.github.sparkrsd.runtime.format.reader;

import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.common.io.Body;
import io.github.sparkrsd.runtime.data.vector.TextBatch;
import io.github.sparkrsd.runtime.data.vector.TextColumn;
import io.github.sparkrsd.runtime.format.Format;
import io.github.sparkrsd.runtime.format.RowSpec;
import io.github.sparkrsd.runtime.format.RowSpec.Cardinality;
import io.github.sparkrsd.runtime.format.RowSpec.Field;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The rows of one read as lines of text, in which a missing cell is "-". */
record ReadResult(List<List<String>> rows, ParseResult document) {
  static RowSpec createSpec(Format format, String rowPath, String... paths) {
    List<Field> fields = Stream.of(paths).map(path -> new Field(path, Cardinality.FIRST)).toList();
    return new RowSpec(format, rowPath, fields, List.of(), true, Settings.NONE);
  }

  static ReadResult of(RowReader reader, Body body) {
    List<TextBatch> batches = new ArrayList<>();
    ParseResult document = reader.readRows(body, batches::add);
    List<List<String>> rows = new ArrayList<>();
    for (TextBatch batch : batches) {
      for (int row = 0; row < batch.rowCount(); row++) {
        List<String> cells = new ArrayList<>();
        for (TextColumn column : batch.columns()) {
          cells.add(
              column.getLength(row) == TextColumn.MISSING
                  ? "-"
                  : String.valueOf(column.getText(row)));
        }
        rows.add(cells);
      }
    }
    return new ReadResult(rows, document);
  }

  static Body createBody(String text) {
    return Body.of(text.getBytes(StandardCharsets.UTF_8));
  }

  /** A body that is not in memory, as a file is not. */
  static Body createStreamedBody(byte[] bytes) {
    return new Body() {
      @Override
      public InputStream openStream() {
        return new ByteArrayInputStream(bytes);
      }

      @Override
      public long getSize() {
        return bytes.length;
      }
    };
  }

  List<String> getLines() {
    return rows.stream().map(cells -> String.join("|", cells)).toList();
  }
}
