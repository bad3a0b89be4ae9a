package io.github.sparkrsd.runtime.execution.interpreter;

import io.github.sparkrsd.runtime.data.convert.Converter;
import io.github.sparkrsd.runtime.data.vector.Column;
import io.github.sparkrsd.runtime.data.vector.ColumnType;
import io.github.sparkrsd.runtime.data.vector.TextColumn;
import io.github.sparkrsd.runtime.data.vector.TextColumnBuilder;
import io.github.sparkrsd.runtime.format.rescue.JsonObjectBuilder;
import io.github.sparkrsd.runtime.language.script.AttributeName;
import io.github.sparkrsd.runtime.language.script.TableInfo;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Adds the values that conversion drops to the rescued data, whichever columns are selected. */
final class ConversionRescuer {
  private final List<String> targetKeys;
  private final Map<String, Converter> convertersByKey = new LinkedHashMap<>();

  ConversionRescuer(
      TableInfo info,
      List<Column> selected,
      boolean permissive,
      Function<Column, Converter> converters) {
    targetKeys =
        info.attrs().stream()
            .filter(attr -> attr.isRescuedData() && selected.contains(attr.column()))
            .map(attr -> AttributeName.toLowerCase(attr.column().name()))
            .toList();
    for (TableInfo.Attr attr : targetKeys.isEmpty() ? List.<TableInfo.Attr>of() : info.attrs()) {
      Column column = attr.column();
      if (permissive ? column.type() != ColumnType.STRING : containsStruct(column)) {
        convertersByKey.put(AttributeName.toLowerCase(column.name()), converters.apply(column));
      }
    }
  }

  private static boolean containsStruct(Column column) {
    return column.type() == ColumnType.STRUCT
        || column.children().stream().anyMatch(ConversionRescuer::containsStruct);
  }

  /** The attributes whose text {@link #rescueValues} needs. */
  List<String> getSourceKeys() {
    return List.copyOf(convertersByKey.keySet());
  }

  /** Returns the text of the attribute {@code key}, completed if it is the rescued data. */
  TextColumn rescueValues(String key, List<String> keys, TextColumn[] texts, int rowCount) {
    TextColumn text = texts[keys.indexOf(key)];
    Map<Integer, JsonObjectBuilder> objectsByRow = new HashMap<>();
    convertersByKey.forEach(
        (sourceKey, converter) ->
            converter.rescueValues(
                texts[keys.indexOf(sourceKey)],
                rowCount,
                (row, path, json) ->
                    objectsByRow
                        .computeIfAbsent(row, unused -> new JsonObjectBuilder())
                        .addMember(path, json)));
    if (objectsByRow.isEmpty()) {
      return text;
    }
    TextColumnBuilder merged = new TextColumnBuilder();
    for (int row = 0; row < rowCount; row++) {
      JsonObjectBuilder object = objectsByRow.get(row);
      if (object == null) {
        merged.copyValue(row, text, row);
      } else {
        object.addMembers(text.getText(row));
        merged.setValue(row, String.valueOf(object.build()));
      }
    }
    return merged.build(rowCount);
  }

  boolean isTarget(String key) {
    return targetKeys.contains(key);
  }
}
