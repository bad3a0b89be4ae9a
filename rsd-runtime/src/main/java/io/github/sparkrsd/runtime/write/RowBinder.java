package io.github.sparkrsd.runtime.write;

import com.fasterxml.jackson.databind.node.ArrayNode;
import io.github.sparkrsd.runtime.common.config.ReadOptions;
import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.data.vector.Column;
import io.github.sparkrsd.runtime.data.vector.ColumnType;
import io.github.sparkrsd.runtime.language.script.AttributeName;
import io.github.sparkrsd.runtime.language.script.Script;
import io.github.sparkrsd.runtime.operation.taint.TaintedString;
import io.github.sparkrsd.runtime.pushdown.Binding;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Validates rows, and converts them to the attributes that a write block reads. */
final class RowBinder {
  private final WriteBlock block;
  private final WriteOperation operation;
  private final List<Column> columns;
  private final List<Integer> requiredIndexes;
  private final JsonLayout layout;
  private final ValueEncoder encoder;
  private final boolean readsRowJson;
  private final boolean readsRowsJson;

  RowBinder(Script table, WritePlan plan) {
    this.operation = plan.getOperation();
    this.block = WriteBlock.of(table, operation);
    this.columns =
        plan.getColumns().stream()
            .map(
                column ->
                    column.type() == ColumnType.STRING
                            && table.getWriteInfo().isAggregate(column.name())
                            // Other blocks may expect XML or a comma-separated list.
                            && block.usesJson()
                        ? Column.of(column.name(), ColumnType.VARIANT)
                        : column)
            .toList();
    this.encoder = new ValueEncoder(plan.getZone(), operation != WriteOperation.UPDATE);
    this.readsRowJson = block.readsAttribute(WriteBlock.ROW_JSON);
    this.readsRowsJson = block.acceptsBatches();
    this.requiredIndexes =
        listRequiredNames(plan.getSettings()).stream().map(this::requireColumn).toList();
    this.layout = new JsonLayout(table, plan.getSettings(), columns, this::isInJson);
  }

  WriteBlock getBlock() {
    return block;
  }

  private List<String> listRequiredNames(Settings settings) {
    if (!block.getScript().getSource().isProcedure()) {
      return operation == WriteOperation.INSERT ? List.of() : block.getKeyNames();
    }
    return block.getScript().getInfo().inputs().stream()
        .filter(input -> input.required() && input.defaultValue() == null)
        .map(input -> input.column().name())
        .filter(
            name ->
                !name.endsWith("*")
                    && settings.getRawValue(ReadOptions.INPUT_PREFIX + name) == null)
        .toList();
  }

  private int requireColumn(String name) {
    int index = columns.stream().map(Column::name).toList().indexOf(name);
    if (index < 0) {
      throw block.createError("The rows lack the " + describeRequiredColumn(name) + ".");
    }
    return index;
  }

  private String describeRequiredColumn(String name) {
    return operation == WriteOperation.INSERT
        ? "required input '" + name + "'"
        : "key column '" + name + "', which operation=" + operation + " requires";
  }

  /** A readonly key is included if the JSON is the only way in which the block identifies a row. */
  private boolean isInJson(String name) {
    Script script = block.getScript();
    if (!block.usesJson()) {
      return false;
    }
    if (operation != WriteOperation.INSERT
        && script.getWriteInfo().isKey(name)
        && !block.readsInput(name)) {
      return true;
    }
    // An input that the block places itself, as in the URL, is not part of a table's row.
    boolean isParameter =
        script.getInfo().findAttr(name).isEmpty()
            && (script.getSource().isProcedure()
                ? script.hasPlaceholder(name)
                : block.readsInput(name));
    return !script.getWriteInfo().isReadonly(name) && !isParameter;
  }

  void validateRow(List<@Nullable Object> row) {
    for (int i = 0; i < columns.size(); i++) {
      Object value = row.get(i);
      String name = columns.get(i).name();
      boolean isEmptyKey = operation != WriteOperation.INSERT && "".equals(value);
      if ((value == null || isEmptyKey) && requiredIndexes.contains(i)) {
        throw block.createError(
            "A row has "
                + (value == null ? "null" : "an empty string")
                + " in the "
                + describeRequiredColumn(name)
                + ".");
      }
      if (value == null
          && operation == WriteOperation.UPDATE
          && !layout.containsColumn(i)
          && !block.getScript().getWriteInfo().isReadonly(name)) {
        throw block.createError(
            "A row sets column '"
                + name
                + "' to null, which the block cannot express. Build the body with [_row.json], or drop the column.");
      }
      if (columns.get(i).type() == ColumnType.VARIANT) {
        var unusedJson = encoder.encodeJson(columns.get(i), value);
      }
      if (!ValueEncoder.isFinite(value)) {
        throw block.createError(
            "A row has NaN or an infinity in column '"
                + name
                + "', which a request cannot express.");
      }
    }
  }

  /** The values of {@code _input}. A batch of several rows has none. */
  Binding createBinding(List<List<@Nullable Object>> rows) {
    Map<String, String> inputs = new HashMap<>();
    for (int i = 0; rows.size() == 1 && i < columns.size(); i++) {
      Object value = rows.get(0).get(i);
      if (value != null) {
        inputs.put(columns.get(i).name(), encoder.encodeText(columns.get(i), value));
      }
    }
    return new Binding(inputs, Map.of(), Map.of(), List.of());
  }

  /** The attributes that {@code binding} cannot express, by qualified name. */
  Map<String, CharSequence> createAttributes(List<List<@Nullable Object>> rows, Binding binding) {
    Map<String, CharSequence> attributes = new HashMap<>();
    StringJoiner listedColumns = new StringJoiner(",");
    for (Column column : columns) {
      String text = binding.inputs().get(column.name());
      if (text != null || rows.size() > 1) {
        listedColumns.add("[" + column.name() + "]");
      }
      if (text != null
          && (column.type().isNested()
              || block.getScript().getWriteInfo().isAggregate(column.name()))) {
        attributes.put(AttributeName.INPUT + "." + column.name(), taintJson(text));
      }
    }
    attributes.put("_query.selectcolumns", listedColumns.toString());
    if (readsRowJson || readsRowsJson) {
      ArrayNode array = ValueEncoder.NODES.arrayNode();
      rows.forEach(
          row -> array.add(layout.encodeRow(row, encoder, operation == WriteOperation.UPDATE)));
      if (readsRowJson) {
        attributes.put(WriteBlock.ROW_JSON, taintJson(ValueEncoder.formatJson(array.get(0))));
      }
      if (readsRowsJson) {
        attributes.put(WriteBlock.ROWS_JSON, taintJson(ValueEncoder.formatJson(array)));
      }
    }
    return attributes;
  }

  /**
   * Like JSON from a file, the text is inserted unchanged where a JSON value may stand, and is
   * escaped elsewhere. The empty fragment marks the body as the user's data, which no login sends.
   */
  private static CharSequence taintJson(String json) {
    return new TaintedString(
        List.of(
            TaintedString.Fragment.of(json, TaintedString.Source.ROW_DOCUMENT),
            TaintedString.Fragment.of("", TaintedString.Source.FILTER).asRaw()),
        json);
  }
}
