package io.github.sparkrsd.runtime.odata;

import io.github.sparkrsd.runtime.data.vector.TextColumn;
import io.github.sparkrsd.runtime.format.Format;
import io.github.sparkrsd.runtime.format.reader.ParseResult;
import io.github.sparkrsd.runtime.language.script.AttributeName;
import io.github.sparkrsd.runtime.language.script.TableInfo;
import io.github.sparkrsd.runtime.operation.Invocation;
import io.github.sparkrsd.runtime.operation.OperationBatch;
import io.github.sparkrsd.runtime.operation.paging.Page;
import io.github.sparkrsd.runtime.operation.request.RecordExtractor;
import io.github.sparkrsd.runtime.operation.response.BodySource;
import io.github.sparkrsd.runtime.operation.response.Classification;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/** Reads what the query's own parse of a page does not extract. Each method parses it again. */
record PageInspector(Invocation call, List<TableInfo.Attr> identityColumns) {
  /** The identities of the first and last row; empty lists for a page without rows. */
  record Bounds(List<String> first, List<String> last) {}

  Bounds readBounds(Page page) {
    Map<String, String> paths = new LinkedHashMap<>();
    identityColumns.forEach(attr -> paths.put(attr.column().name(), attr.path()));
    Bounds[] bounds = {new Bounds(List.of(), List.of())};
    if (page.getRowCount() > 0) {
      parsePage(
          page,
          paths,
          List.of(),
          rows ->
              bounds[0] =
                  new Bounds(
                      bounds[0].first().isEmpty() ? getIdentity(rows, 0) : bounds[0].first(),
                      getIdentity(rows, rows.batch().rowCount() - 1)));
    }
    return bounds[0];
  }

  /** {@code rows} must have the identity columns. */
  List<String> getIdentity(OperationBatch rows, int index) {
    return identityColumns.stream()
        .map(attr -> rows.schema().getColumnIndex(AttributeName.toLowerCase(attr.column().name())))
        .map(column -> String.valueOf(rows.batch().columns().get(column).getText(index)))
        .toList();
  }

  /** Those of {@code properties} that no entity of the page has, not even as null. */
  List<String> findMissingProperties(Page page, List<String> properties) {
    if (properties.isEmpty() || page.getRowCount() == 0) {
      return List.of();
    }
    Map<String, String> paths = new LinkedHashMap<>();
    properties.forEach(name -> paths.put(name, ODataGet.ENTITY_PATH + name));
    Set<String> missing = new LinkedHashSet<>(properties);
    parsePage(
        page,
        paths,
        List.of(),
        rows -> {
          for (int i = 0; i < properties.size(); i++) {
            TextColumn column = rows.batch().columns().get(i);
            if (IntStream.range(0, rows.batch().rowCount())
                .anyMatch(row -> column.getLength(row) != TextColumn.MISSING)) {
              missing.remove(properties.get(i));
            }
          }
        });
    return List.copyOf(missing);
  }

  /** The value of control information, which OData 4.01 writes without the prefix "odata.". */
  @Nullable String readControlValue(Page page, String name) {
    if (page.getDocument() == null || page.getClassification() == Classification.NO_BODY) {
      return null;
    }
    List<String> paths = List.of("/@odata." + name, "/@" + name);
    Map<String, String> values = parsePage(page, Map.of(), paths, unused -> {}).values();
    return paths.stream()
        .map(values::get)
        .filter(value -> value != null && !value.isBlank())
        .findFirst()
        .orElse(null);
  }

  /** The count that the page reports; -1 if there is none, or {@code pagetotalpath} disables it. */
  long readCount(Page page) {
    long total = page.getReportedTotal();
    return total >= 0 || call.inputs().hasValue("pagetotalpath")
        ? total
        : NumberUtils.toLong(readControlValue(page, "count"), -1);
  }

  private ParseResult parsePage(
      Page page,
      Map<String, String> paths,
      List<String> documentPaths,
      Consumer<OperationBatch> rows) {
    BodySource source = page.getSource();
    return RecordExtractor.ofPaths(
            call, Format.JSON, ODataQueryBuilder.ROW_PATH, paths, documentPaths)
        .readDocument(source.body(), "", source.headers(), source.origin(), rows);
  }
}
