package io.github.sparkrsd.benchmarks.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.univocity.parsers.csv.CsvWriter;
import com.univocity.parsers.csv.CsvWriterSettings;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** How a page of rows is written. */
public enum Encoding {
  JSON("$.data"),
  JSON_LINES("$."),
  XML("/data/row"),
  CSV("");

  private static final ObjectMapper MAPPER = new ObjectMapper();
  private static final XMLOutputFactory XML_WRITERS = XMLOutputFactory.newFactory();

  private final String rowPath;

  Encoding(String rowPath) {
    this.rowPath = rowPath;
  }

  public String getRowPath() {
    return rowPath;
  }

  /** Returns the field's path relative to its row. */
  public String getFieldPath(Field field) {
    return this == CSV ? field.getName() : field.path();
  }

  /** The rows {@code from} up to {@code to}. */
  public byte[] encodePage(RowGenerator generator, int from, int to) {
    return switch (this) {
      case JSON -> encodeJsonPage(generator, from, to, Map.of());
      case JSON_LINES -> encodeJsonLines(generator.generateRecords(from, to));
      case XML -> encodeXml(generator.generateRecords(from, to));
      case CSV -> encodeCsv(generator, from, to);
    };
  }

  /** A JSON page whose rows are followed by values such as the next link. */
  public static byte[] encodeJsonPage(
      RowGenerator generator, int from, int to, Map<String, Object> paging) {
    Map<String, Object> page = new LinkedHashMap<>();
    page.put("data", generator.generateRecords(from, to));
    page.putAll(paging);
    return encodeJson(page);
  }

  private static byte[] encodeJson(Object value) {
    try {
      return MAPPER.writeValueAsBytes(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static byte[] encodeJsonLines(List<Map<String, Object>> records) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (Map<String, Object> record : records) {
      bytes.writeBytes(encodeJson(record));
      bytes.write('\n');
    }
    return bytes.toByteArray();
  }

  private static byte[] encodeXml(List<Map<String, Object>> records) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      XMLStreamWriter xml = XML_WRITERS.createXMLStreamWriter(bytes, UTF_8.name());
      writeElement(xml, "data", Map.of("row", records));
      xml.close();
    } catch (XMLStreamException e) {
      throw new IllegalStateException(e);
    }
    return bytes.toByteArray();
  }

  private static void writeElement(XMLStreamWriter xml, String name, Object value)
      throws XMLStreamException {
    if (value instanceof List<?> repeated) {
      for (Object each : repeated) {
        writeElement(xml, name, each);
      }
      return;
    }
    xml.writeStartElement(name);
    if (value instanceof Map<?, ?> children) {
      for (Map.Entry<?, ?> child : children.entrySet()) {
        writeElement(xml, child.getKey().toString(), child.getValue());
      }
    } else {
      xml.writeCharacters(value.toString());
    }
    xml.writeEndElement();
  }

  private static byte[] encodeCsv(RowGenerator generator, int from, int to) {
    List<Field> columns = generator.getColumns();
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    CsvWriter csv = new CsvWriter(bytes, UTF_8, new CsvWriterSettings());
    csv.writeHeaders(columns.stream().map(Field::getName).toList());
    for (int id = from; id < to; id++) {
      csv.writeRow(generator.generateValues(id, columns));
    }
    csv.close();
    return bytes.toByteArray();
  }
}
