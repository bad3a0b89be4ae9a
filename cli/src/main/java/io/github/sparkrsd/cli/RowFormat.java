package io.github.sparkrsd.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import io.github.sparkrsd.runtime.data.vector.Column;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The output formats of {@code rsd preview}. */
enum RowFormat {
  TABLE,
  JSON,
  CSV;

  private static final int MAX_CELL_WIDTH = 40;

  void writeRows(List<Column> columns, List<List<@Nullable Object>> rows, PrintWriter out) {
    List<String> names = columns.stream().map(Column::name).toList();
    switch (this) {
      case TABLE -> writeTable(names, rows, out);
      case JSON -> writeJson(names, rows, out);
      case CSV -> writeCsv(names, rows, out);
    }
  }

  private static void writeTable(
      List<String> names, List<List<@Nullable Object>> rows, PrintWriter out) {
    List<List<String>> lines = new ArrayList<>(List.of(names));
    rows.forEach(row -> lines.add(row.stream().map(RowFormat::formatCell).toList()));
    int[] widths = new int[names.size()];
    Arrays.setAll(
        widths, i -> lines.stream().mapToInt(line -> line.get(i).length()).max().orElse(0));
    lines.add(1, Arrays.stream(widths).mapToObj("-"::repeat).toList());
    for (List<String> line : lines) {
      out.println(
          IntStream.range(0, widths.length)
              .mapToObj(i -> line.get(i) + " ".repeat(widths[i] - line.get(i).length()))
              .collect(Collectors.joining("  "))
              .stripTrailing());
    }
  }

  private static String formatCell(@Nullable Object value) {
    String text = value == null ? "NULL" : Terminal.replaceControlChars(formatValue(value));
    return text.length() > MAX_CELL_WIDTH ? text.substring(0, MAX_CELL_WIDTH - 3) + "..." : text;
  }

  private static void writeJson(
      List<String> names, List<List<@Nullable Object>> rows, PrintWriter out) {
    try (JsonGenerator json = new JsonFactory().createGenerator(out)) {
      json.disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET).useDefaultPrettyPrinter();
      json.writeStartArray();
      for (List<@Nullable Object> row : rows) {
        json.writeStartObject();
        for (int i = 0; i < names.size(); i++) {
          Object value = row.get(i);
          json.writeFieldName(names.get(i));
          if (value instanceof BigDecimal) {
            json.writeNumber(formatValue(value));
          } else {
            json.writeObject(
                value == null || value instanceof Number || value instanceof Boolean
                    ? value
                    : formatValue(value));
          }
        }
        json.writeEndObject();
      }
      json.writeEndArray();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    out.println();
  }

  /** Null is an empty field, and empty text a pair of quotes. */
  private static void writeCsv(
      List<String> names, List<List<@Nullable Object>> rows, PrintWriter out) {
    CsvWriter csv =
        CsvWriter.builder()
            .quoteStrategy(QuoteStrategies.EMPTY)
            .lineDelimiter(LineDelimiter.PLATFORM)
            .autoFlush(true)
            .build(out);
    csv.writeRecord(names);
    for (List<@Nullable Object> row : rows) {
      csv.writeRecord(
          row.stream().map(value -> value == null ? null : formatValue(value)).toList());
    }
  }

  private static String formatValue(Object value) {
    if (value instanceof byte[] bytes) {
      return Base64.getEncoder().encodeToString(bytes);
    }
    return value instanceof BigDecimal number ? number.toPlainString() : value.toString();
  }
}
