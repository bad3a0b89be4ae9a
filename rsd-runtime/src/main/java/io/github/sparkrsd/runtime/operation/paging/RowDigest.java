package io.github.sparkrsd.runtime.operation.paging;

import io.github.sparkrsd.runtime.data.vector.TextBatch;
import io.github.sparkrsd.runtime.data.vector.TextColumn;
import io.github.sparkrsd.runtime.format.reader.ParseResult;
import io.github.sparkrsd.runtime.operation.request.RecordExtractor;
import io.github.sparkrsd.runtime.operation.response.ParsedBody;
import java.io.Serializable;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * A hash of each row of a page over its declared columns, whichever of them the query selects.
 * Columns of the envelope, such as an echoed page number, are excluded.
 */
final class RowDigest implements Serializable {
  private static final long serialVersionUID = 1L;

  private final RowHashes rows;
  private final RowHashes.Keys keys;
  private final boolean distinct;
  private final long checksum;
  private final long[] lastRowValues;
  private final BitSet excludedRows;

  private RowDigest(
      RowHashes rows,
      RowHashes.Keys keys,
      long checksum,
      long[] lastRowValues,
      BitSet excludedRows) {
    this.excludedRows = excludedRows;
    this.rows = rows;
    this.keys = keys;
    this.distinct = rows.isDistinct();
    this.checksum = checksum;
    this.lastRowValues = lastRowValues;
  }

  /** Parses the body again. {@code document} is the result of its first parse. */
  static RowDigest of(ParsedBody body, ParseResult document) {
    RecordExtractor extraction = body.getExtraction().withAllFields();
    List<Integer> fields =
        extraction.getPathFieldIndexes().stream()
            .filter(field -> document.structure().isRowField(extraction.getFieldPath(field)))
            .toList();
    RowHashes.Builder rows = new RowHashes.Builder();
    RowHashes.Builder keys = new RowHashes.Builder();
    int[] keyField = {RowHashes.Keys.NO_FIELD};
    long[] lastRowValues = new long[fields.size()];
    BitSet excludedRows = new BitSet();
    ParseResult parsed =
        body.readRows(
            extraction,
            "",
            batch -> {
              TextBatch values = batch.batch();
              if (rows.isEmpty()) {
                keyField[0] = findKeyField(values, fields, extraction);
              }
              if (values.excludedRows() != null) {
                int firstIndex = rows.getRowCount();
                values.excludedRows().stream().forEach(row -> excludedRows.set(firstIndex + row));
              }
              rows.addRows(values, fields);
              if (keyField[0] != RowHashes.Keys.NO_FIELD) {
                keys.addRows(values, List.of(keyField[0]));
              }
              Arrays.setAll(
                  lastRowValues,
                  i ->
                      RowHashes.hashValue(
                          values.columns().get(fields.get(i)), values.rowCount() - 1));
            });
    return new RowDigest(
        rows.build(),
        new RowHashes.Keys(keyField[0], keys.build()),
        parsed.fingerprint(),
        lastRowValues,
        excludedRows);
  }

  /** The first field whose values in {@code batch} are distinct and are not row numbers. */
  private static int findKeyField(
      TextBatch batch, List<Integer> fields, RecordExtractor extraction) {
    for (int field : fields) {
      RowHashes.Builder values = new RowHashes.Builder();
      values.addRows(batch, List.of(field));
      if (batch.columns().get(field).getLength(0) >= 0
          && !extraction.isSyntheticKey(field)
          && values.build().isDistinct()) {
        return field;
      }
    }
    return RowHashes.Keys.NO_FIELD;
  }

  /**
   * Whether each row shared with {@code other} is one that a predicate excludes, at the same index
   * in both pages. Such a row, a subtotal for example, is no sign of a shift or an unstable order.
   */
  boolean sharesOnlyFixedExcludedRows(RowDigest other) {
    return rows.findSharedRows(other.rows).stream()
        .allMatch(
            index ->
                excludedRows.get(index)
                    && other.excludedRows.get(index)
                    && index < other.rows.getRowCount()
                    && rows.getHash(index) == other.rows.getHash(index));
  }

  RowHashes getRows() {
    return rows;
  }

  RowHashes.Keys getKeys() {
    return keys;
  }

  /** Whether no two rows of the page are equal. */
  boolean isDistinct() {
    return distinct;
  }

  /** Whether a page with these rows cannot equal another page by coincidence. */
  boolean identifiesPage() {
    return distinct && rows.getRowCount() > 1;
  }

  /** Whether the rows' bytes are equal, including the fields that are not declared. */
  boolean hasSameBytes(RowDigest other) {
    return checksum == other.checksum;
  }

  boolean lastRowContains(String value) {
    long hash = RowHashes.hashValue(TextColumn.ofUniform(value), 0);
    return Arrays.stream(lastRowValues).anyMatch(candidate -> candidate == hash);
  }

  /**
   * Whether {@code later}, a second response to the same request, has these rows at the same
   * indexes. Rows may have been updated, or appended to or removed from the end of the table.
   */
  boolean isAlignedWith(RowDigest later) {
    int lastIndex = Math.min(rows.getRowCount(), later.rows.getRowCount()) - 1;
    return lastIndex < 0
        ? rows.getRowCount() == later.rows.getRowCount()
        : (rows.hasCommonPrefix(later.rows)
            || (distinct && rows.getHash(lastIndex) == later.rows.getHash(lastIndex))
            || (identifiesPage()
                && keys.isComparable(later.keys)
                && keys.hashes().hasCommonPrefix(later.keys.hashes())));
  }
}
