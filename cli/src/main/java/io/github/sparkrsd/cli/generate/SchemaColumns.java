package io.github.sparkrsd.cli.generate;

import io.github.sparkrsd.runtime.data.vector.Column;
import io.github.sparkrsd.runtime.data.vector.ColumnType;
import io.github.sparkrsd.runtime.format.Format;
import io.github.sparkrsd.runtime.schema.codegen.TableModel;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Converts the fields of a row's schema to columns, either flattened or as structs and arrays. */
final class SchemaColumns {
  static final int MAX_DEPTH = 6;
  static final int MAX_COLUMNS = 300;

  private final Format format;
  private final boolean isNested;
  private final int maxDepth;
  private final List<Object> ancestors = new ArrayList<>();
  private final List<TableModel.Field> fields = new ArrayList<>();
  private int leafCount;

  private SchemaColumns(Format format, boolean isNested, int maxDepth) {
    this.format = format;
    this.isNested = isNested;
    this.maxDepth = maxDepth;
  }

  /** Expands to the greatest depth within {@code MAX_COLUMNS}; deeper values become strings. */
  static List<TableModel.Field> createColumns(
      SchemaField row, String rowPath, Format format, boolean isNested) {
    if (row.fields().get().isEmpty()) {
      String name = row.name().isEmpty() ? "value" : row.name();
      return List.of(createField(Column.of(name, row.type()), row, rowPath));
    }
    List<TableModel.Field> best = List.of();
    for (int depth = 1; depth <= MAX_DEPTH; depth++) {
      SchemaColumns columns = new SchemaColumns(format, isNested, depth);
      columns.addFields(row, "", rowPath);
      if (depth > 1 && columns.leafCount > MAX_COLUMNS) {
        break;
      }
      best = columns.fields;
    }
    return best;
  }

  private void addFields(SchemaField parent, String prefix, String path) {
    ancestors.add(parent.source());
    for (SchemaField field : parent.fields().get()) {
      String segment = getSegment(field);
      String name =
          segment.isEmpty()
              ? (prefix.isEmpty() ? parent.name() : prefix.substring(0, prefix.length() - 1))
              : prefix + segment;
      String childPath = field.getPath(path);
      if (isNested) {
        fields.add(createField(createNestedColumn(name, field), field, childPath));
      } else if (field.repeated()) {
        leafCount++;
        String listPath = format == Format.XML ? childPath + "[*]" : childPath;
        fields.add(createField(Column.of(name, ColumnType.STRING), field, listPath));
      } else if (isExpandable(field)) {
        addFields(field, name + ".", childPath);
      } else {
        fields.add(createField(createLeafColumn(name, field), field, childPath));
      }
    }
    ancestors.remove(ancestors.size() - 1);
  }

  private Column createNestedColumn(String name, SchemaField field) {
    Column element;
    if (isExpandable(field) && canBeStruct(field)) {
      ancestors.add(field.source());
      List<Column> members =
          field.fields().get().stream()
              .map(member -> createNestedColumn(getSegment(member), member))
              .toList();
      ancestors.remove(ancestors.size() - 1);
      element = Column.ofStruct(name, members);
    } else {
      element = createLeafColumn(name, field);
    }
    return field.repeated() ? Column.ofArray(name, element) : element;
  }

  private Column createLeafColumn(String name, SchemaField field) {
    leafCount++;
    return Column.of(name, field.fields().get().isEmpty() ? field.type() : ColumnType.STRING);
  }

  private boolean isExpandable(SchemaField field) {
    return ancestors.size() < maxDepth
        && !field.fields().get().isEmpty()
        && ancestors.stream().noneMatch(source -> source == field.source());
  }

  /** Spark cannot select among fields whose names are empty or differ only in case. */
  private boolean canBeStruct(SchemaField field) {
    List<String> names =
        field.fields().get().stream()
            .map(member -> getSegment(member).toLowerCase(Locale.ROOT))
            .toList();
    return !names.contains("") && names.stream().distinct().count() == names.size();
  }

  private String getSegment(SchemaField field) {
    return format == Format.XML ? field.name().replaceFirst("^@", "") : field.name();
  }

  private static TableModel.Field createField(Column column, SchemaField field, String path) {
    return new TableModel.Field(
        column.withDescription(ApiResource.summarizeDescription(field.description())), path, false);
  }
}
