package io.github.sparkrsd.runtime.language.script;

import io.github.sparkrsd.runtime.common.error.Location;
import io.github.sparkrsd.runtime.common.error.NameSuggester;
import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.data.vector.Column;
import io.github.sparkrsd.runtime.data.vector.ColumnType;
import io.github.sparkrsd.runtime.format.path.Step;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A read's overrides of the columns that a script declares. Columns that it omits stay declared,
 * because the checks on responses and pages must not depend on the selection.
 *
 * @param columns the table's columns, in order; empty for those of the script
 * @param hints the types from {@code schemaHints}; a dotted name may denote a nested field
 * @param isSampled whether the script was inferred from a sample, so that an unknown name is a new
 *     column instead of an error
 */
public record UserSchema(List<Column> columns, List<Column> hints, boolean isSampled)
    implements Serializable {
  public static final UserSchema NONE = new UserSchema(List.of(), List.of(), false);

  public UserSchema {
    columns = List.copyOf(columns);
    hints = List.copyOf(hints);
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (Column column : columns) {
      if (!names.add(column.name())) {
        throw RsdException.ofFatal(
            "The schema has the column '" + column.name() + "' twice. Names ignore case.");
      }
    }
  }

  public UserSchema withColumns(List<Column> other) {
    return new UserSchema(other, hints, isSampled);
  }

  /**
   * Returns {@code declared} with the overridden types.
   *
   * @param rescuedDataColumn the value of that option
   * @param location for new columns
   */
  public TableInfo applyTo(
      TableInfo declared, @Nullable String rescuedDataColumn, Location location) {
    TableInfo info =
        isSampled && !columns.isEmpty()
            ? removeRescuedAttrs(declared, rescuedDataColumn)
            : declared;
    for (Column column : columns) {
      info = setColumn(info, column, "The schema", location);
    }
    for (Column hint : hints) {
      info = setColumn(info, resolveHint(info, hint), "The option schemaHints", location);
    }
    return info;
  }

  /** The columns of the table, given the result of {@link #applyTo}. */
  public List<Column> selectColumns(TableInfo info) {
    return columns.isEmpty()
        ? info.getColumns()
        : columns.stream()
            .map(column -> findColumn(info.getColumns(), column.name()).orElseThrow())
            .toList();
  }

  /** With a rescued-data column, the sampled fields that the schema omits belong in it. */
  private TableInfo removeRescuedAttrs(TableInfo info, @Nullable String rescuedDataColumn) {
    List<TableInfo.Attr> selected =
        info.attrs().stream()
            .filter(
                attr ->
                    attr.column().name().equals(rescuedDataColumn)
                        || findColumn(columns, attr.column().name()).isPresent())
            .toList();
    return selected.stream().anyMatch(TableInfo.Attr::isRescuedData)
        ? new TableInfo(info.description(), selected, info.inputs())
        : info;
  }

  private TableInfo setColumn(TableInfo info, Column column, String origin, Location location) {
    String name = column.name();
    List<TableInfo.Attr> attrs = new ArrayList<>(info.attrs());
    if (findColumn(info.getColumns(), name).isEmpty()) {
      if (!isSampled) {
        List<String> names = info.getColumns().stream().map(Column::name).toList();
        throw RsdException.ofFatal(
            "%s has the column '%s', which the table lacks.%s The columns are: %s."
                .formatted(
                    origin, name, NameSuggester.formatHint(name, names), String.join(", ", names)));
      }
      int index = (int) attrs.stream().takeWhile(attr -> !attr.isRescuedData()).count();
      attrs.add(index, new TableInfo.Attr(column, name, null, 0, location));
      return new TableInfo(info.description(), List.copyOf(attrs), info.inputs());
    }
    // A request may carry the name of a mapped column, so that keeps the script's letter case.
    boolean isMapped =
        info.findInput(name).isPresent()
            || info.findAttr(name)
                .filter(attr -> attr.filter() != null || attr.batchSize() > 0)
                .isPresent();
    attrs.replaceAll(
        attr ->
            new TableInfo.Attr(
                retypeColumn(attr.column(), column, !isMapped),
                resolvePath(attr, column),
                attr.filter(),
                attr.batchSize(),
                attr.location()));
    List<TableInfo.Input> inputs = new ArrayList<>(info.inputs());
    if (info.findAttr(name).isEmpty()) {
      inputs.replaceAll(
          input ->
              new TableInfo.Input(
                  retypeColumn(input.column(), column, false),
                  input.defaultValue(),
                  input.required(),
                  input.allowedValues(),
                  input.filter(),
                  input.location()));
    }
    return new TableInfo(info.description(), List.copyOf(attrs), List.copyOf(inputs));
  }

  /** A column of XML markup that becomes nested reads the elements instead. */
  private static String resolvePath(TableInfo.Attr attr, Column override) {
    return attr.column().name().equalsIgnoreCase(override.name()) && override.type().isNested()
        ? attr.path().replace("/" + Step.MARKUP, "")
        : attr.path();
  }

  private static Column retypeColumn(Column declared, Column override, boolean renames) {
    if (!declared.name().equalsIgnoreCase(override.name())) {
      return declared;
    }
    return override
        .withName(renames ? override.name() : declared.name())
        .withDateFormat(declared.dateFormat())
        .withDescription(
            override.description().isEmpty() ? declared.description() : override.description());
  }

  /** Turns a hint for a nested field into one for its top-level column. */
  private Column resolveHint(TableInfo info, Column hint) {
    Optional<Column> declared = findColumn(info.getColumns(), hint.name());
    if (declared.isPresent()) {
      return hint.withName(declared.get().name());
    }
    return findParent(info.getColumns(), hint.name())
        .map(parent -> setField(parent, getSubpath(parent, hint.name()), hint))
        .orElse(hint);
  }

  /** A path passes through arrays and maps, as in the message of a conversion error. */
  private Column setField(Column parent, String path, Column hint) {
    List<Column> children = new ArrayList<>(parent.children());
    if (parent.type() != ColumnType.STRUCT) {
      return parent.withChildren(List.of(setField(parent.getElement(), path, hint)));
    }
    int index = parent.findFieldIndex(path);
    Optional<Column> ancestor = findParent(children, path);
    if (index >= 0) {
      children.set(index, hint.withName(children.get(index).name()));
    } else if (ancestor.isPresent()) {
      Column field = ancestor.get();
      children.set(children.indexOf(field), setField(field, getSubpath(field, path), hint));
    } else if (isSampled) {
      children.add(hint.withName(path));
    } else {
      throw RsdException.ofFatal(
          "The option schemaHints has the field '%s', which the table lacks.%s"
              .formatted(
                  hint.name(),
                  NameSuggester.formatHint(path, children.stream().map(Column::name).toList())));
    }
    return parent.withChildren(children);
  }

  private static Optional<Column> findColumn(List<Column> candidates, String name) {
    return candidates.stream().filter(column -> column.name().equalsIgnoreCase(name)).findFirst();
  }

  private static Optional<Column> findParent(List<Column> candidates, String path) {
    return candidates.stream()
        .filter(UserSchema::hasFields)
        .filter(c -> path.regionMatches(true, 0, c.name() + ".", 0, c.name().length() + 1))
        .findFirst();
  }

  private static boolean hasFields(Column column) {
    return column.type() == ColumnType.STRUCT
        || (!column.children().isEmpty() && hasFields(column.getElement()));
  }

  private static String getSubpath(Column parent, String path) {
    return path.substring(parent.name().length() + 1);
  }
}
