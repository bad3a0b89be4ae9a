package io.github.sparkrsd.runtime.format;

import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.data.vector.Column;
import io.github.sparkrsd.runtime.format.path.ParsedPath;
import io.github.sparkrsd.runtime.format.path.Step;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to extract from a document. Equal specs give equal readers, so it serves as a cache key.
 *
 * @param rowPath as the script wrote it, several joined by {@code ;}; empty to detect it
 * @param fields one column of each batch for each, in this order
 * @param documentPaths values extracted once per document, such as a next link or a total
 * @param fingerprint whether to compute a checksum of the rows
 * @param settings only the options of {@code FormatOptions}
 */
public record RowSpec(
    Format format,
    String rowPath,
    List<Field> fields,
    List<String> documentPaths,
    boolean fingerprint,
    Settings settings) {

  /** Whether some selected field may be a row's number in its document. */
  public boolean hasSyntheticKeys() {
    return fields.stream()
        .anyMatch(field -> field.cardinality() != Cardinality.NONE && isSyntheticKey(field));
  }

  /**
   * For comparing pages. With several row paths, a predicate may remove elements before the join,
   * so that different pages give equal rows.
   */
  public RowSpec withoutJoinPredicates() {
    List<String> paths = ParsedPath.splitList(rowPath);
    if (paths.size() < 2) {
      return this;
    }
    List<String> unfiltered =
        paths.stream()
            .map(path -> ParsedPath.of(path, format.toPathDialect()).getTextWithoutPredicates())
            .toList();
    return new RowSpec(
        format, String.join(";", unfiltered), fields, documentPaths, fingerprint, settings);
  }

  /** Selects every field if the rescued data is selected, since that depends on all of them. */
  public RowSpec selectRescueInputs() {
    if (fields.stream()
        .noneMatch(field -> field.isRescuedData() && field.cardinality() != Cardinality.NONE)) {
      return this;
    }
    List<Field> selected =
        fields.stream()
            .map(
                field ->
                    field.cardinality() == Cardinality.NONE
                        ? field.withCardinality(Cardinality.FIRST)
                        : field)
            .toList();
    return new RowSpec(format, rowPath, selected, documentPaths, fingerprint, settings);
  }

  public boolean isSyntheticKey(Field field) {
    boolean nested = settings.getValue(FormatOptions.DATA_MODEL).expandsArrays();
    return ParsedPath.findKeyOwner(field.path()) != null
        || (nested
            && ParsedPath.of(field.path(), format.toPathDialect()).getLastName().equals("_id"));
  }

  /** How much of a field the caller needs. */
  public enum Cardinality {
    /** Nothing: its column is missing throughout. It still helps to detect the row path. */
    NONE,
    /** The first match. */
    FIRST,
    /** Every match, as the text of a JSON array of strings. */
    ALL
  }

  /**
   * A column path or, for CSV, a header.
   *
   * @param nestedType the type of a nested column, whose values are extracted as JSON text
   */
  public record Field(String path, Cardinality cardinality, @Nullable Column nestedType) {
    public Field(String path, Cardinality cardinality) {
      this(path, cardinality, null);
    }

    public boolean isRescuedData() {
      return path.equals(Step.RESCUED);
    }

    public Field withPath(String other) {
      return new Field(other, cardinality, nestedType);
    }

    public Field withCardinality(Cardinality other) {
      return new Field(path, other, nestedType);
    }
  }
}
