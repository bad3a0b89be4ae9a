package io.github.sparkrsd.cli;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.sparkrsd.runtime.common.config.ReadOptions;
import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.common.io.Body;
import io.github.sparkrsd.runtime.common.io.Counters;
import io.github.sparkrsd.runtime.common.io.LocalFiles;
import io.github.sparkrsd.runtime.common.redact.SecretSet;
import io.github.sparkrsd.runtime.data.convert.Converter;
import io.github.sparkrsd.runtime.data.time.PreferredDates;
import io.github.sparkrsd.runtime.data.vector.Column;
import io.github.sparkrsd.runtime.data.vector.TextColumn;
import io.github.sparkrsd.runtime.net.http.Request;
import io.github.sparkrsd.runtime.net.http.RequestRedactor;
import io.github.sparkrsd.runtime.net.http.Response;
import io.github.sparkrsd.runtime.net.http.ResponseCache;
import io.github.sparkrsd.runtime.net.http.RsdHttpClient;
import io.github.sparkrsd.runtime.operation.RuntimeServices;
import io.github.sparkrsd.runtime.table.ResolvedTable;
import io.github.sparkrsd.runtime.write.RowWriter;
import io.github.sparkrsd.runtime.write.WritePlan;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Prints the requests of a write in place of sending them. Each gets an empty 204 response. */
final class WritePreview implements RsdHttpClient {
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  private final PrintWriter out;
  private int requestCount;

  WritePreview(PrintWriter out) {
    this.out = out;
  }

  /** Previews the first {@code limit} rows of {@code rowsFile}. Throws if a row is invalid. */
  void printRequests(ResolvedTable table, Path rowsFile, int limit) {
    List<JsonNode> records = readRecords(rowsFile, limit);
    Set<String> names = new LinkedHashSet<>();
    records.forEach(record -> record.fieldNames().forEachRemaining(names::add));
    ZoneId zone =
        table.settings().findValue(ReadOptions.TIME_ZONE).orElseGet(ZoneId::systemDefault);
    List<String> columnNames = List.copyOf(names);
    WritePlan plan = WritePlan.of(table.script(), table.settings(), columnNames, zone);
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (JsonNode record : records) {
      List<@Nullable Object> row = new ArrayList<>();
      for (int i = 0; i < columnNames.size(); i++) {
        row.add(convertValue(record.path(columnNames.get(i)), plan.getColumns().get(i), zone));
      }
      plan.validateRow(row);
      rows.add(row);
    }
    RuntimeServices services =
        new RuntimeServices(this, new LocalFiles(), ResponseCache.createInMemory(), new Counters());
    try (RowWriter writer = new RowWriter(plan, services)) {
      for (int start = 0; start < rows.size(); start += plan.getBatchSize()) {
        int end = Math.min(rows.size(), start + plan.getBatchSize());
        String error =
            writer.writeRows(rows.subList(start, end), "preview-" + start).get(0).error();
        if (error != null) {
          throw RsdException.ofFatal(
              "Row %d: %s%s"
                  .formatted(
                      start + 1,
                      error,
                      requestCount == 0 ? "" : " In a preview, every response is empty."));
        }
      }
    }
    out.println(
        Terminal.formatCount(rows.size(), "row")
            + ", "
            + Terminal.formatCount(requestCount, "request")
            + ". Nothing was sent.");
  }

  private static List<JsonNode> readRecords(Path rowsFile, int limit) {
    List<JsonNode> records = new ArrayList<>();
    try (MappingIterator<JsonNode> iterator =
        JSON.readerFor(JsonNode.class).readValues(rowsFile.toFile())) {
      while (records.size() < limit && iterator.hasNextValue()) {
        records.add(iterator.nextValue());
      }
    } catch (JsonProcessingException e) {
      throw RsdException.ofFatal(
              "Row " + (records.size() + 1) + " of " + rowsFile + " is not valid JSON.")
          .withCause(e);
    } catch (IOException e) {
      throw RsdException.ofFatal("Cannot read the rows file " + rowsFile + ".").withCause(e);
    }
    if (records.isEmpty() || !records.stream().allMatch(JsonNode::isObject)) {
      throw RsdException.ofFatal(
          rowsFile + " must contain JSON objects, one on each line or in an array.");
    }
    return records;
  }

  /** Dates and timestamps in the file are in ISO 8601, whatever format the API takes. */
  private static @Nullable Object convertValue(JsonNode value, Column column, ZoneId zone) {
    if (value.isNull() || value.isMissingNode()) {
      return null;
    }
    String text =
        value.isTextual() && !column.type().isNested() ? value.textValue() : value.toString();
    return new Converter(column.withDateFormat(null), zone, false, PreferredDates.NONE)
        .convertColumn(TextColumn.ofUniform(text), 1, new Counters())
        .getValue(0);
  }

  @Override
  public Response sendRequest(Request request) {
    requestCount++;
    out.println(RequestRedactor.describeRequest(request));
    request
        .headers()
        .forEach(
            header ->
                out.println(
                    "  " + Terminal.replaceControlChars(header.name()) + ": " + SecretSet.MASK));
    if (request.body() != null) {
      out.println(
          "  Content-Type: " + Terminal.replaceControlChars(String.valueOf(request.contentType())));
      out.println(
          "  "
              + Terminal.replaceControlChars(
                  SecretSet.of(request.settings()).redactDocument(request.body())));
    }
    out.println();
    return new Response(204, request.url().toString(), List.of(), Body.of(new byte[0]));
  }

  @Override
  public void abortRequests() {}
}
