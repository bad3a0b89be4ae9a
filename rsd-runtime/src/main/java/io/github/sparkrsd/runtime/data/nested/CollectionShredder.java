package io.github.sparkrsd.runtime.data.nested;

import io.github.sparkrsd.runtime.data.vector.CollectionColumn;
import io.github.sparkrsd.runtime.data.vector.Column;
import io.github.sparkrsd.runtime.data.vector.ColumnType;
import io.github.sparkrsd.runtime.data.vector.SliceColumn;
import io.github.sparkrsd.runtime.data.vector.TextColumn;
import io.github.sparkrsd.runtime.data.vector.TextColumnBuilder;
import io.github.sparkrsd.runtime.data.vector.TypedColumn;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Appends the elements of arrays, or the entries of maps, to the child columns. */
final class CollectionShredder extends ContainerShredder {
  private final Shredder elements;
  private final @Nullable TextColumnBuilder keys;
  private int[] offsets = {};
  private int[] lengths = {};
  private int elementCount;

  /** By element, the index of its collection. Filled only with a rescue sink. */
  private int[] owners = {};

  CollectionShredder(
      Context context, Column declared, Column selected, IntFunction<Position> positions) {
    super(context, declared, positions);
    keys =
        declared.type() == ColumnType.MAP
            ? new TextColumnBuilder(json.data, context.rowCount(), 64)
            : null;
    elements =
        createShredder(
            context,
            inheritSettings(declared.getElement(), declared.name()),
            selected.getElement(),
            this::locateElement);
  }

  @Override
  void readMembers(int index, boolean hasMembers) {
    ensureCapacity(index + 1);
    offsets[index] = elementCount;
    for (boolean hasNext = hasMembers; hasNext; hasNext = json.readSeparator(closer)) {
      int element = elementCount++;
      if (context.rescueSink() != null) {
        owners = element < owners.length ? owners : Arrays.copyOf(owners, 2 * elementCount);
        owners[element] = index;
      }
      if (keys != null) {
        json.readKey();
        json.copyText(keys, element);
      }
      elements.readValue(element);
    }
    lengths[index] = elementCount - offsets[index];
  }

  @Override
  void clearValue(int index) {
    ensureCapacity(index + 1);
    lengths[index] = TextColumn.NULL;
  }

  @Override
  TypedColumn buildColumn(int count, long sourceBytes) {
    ensureCapacity(count);
    TypedColumn values = elements.buildColumn(elementCount, keys == null ? sourceBytes : 0);
    if (keys == null) {
      return new CollectionColumn(offsets, lengths, List.of(values), elementCount);
    }
    TextColumn keyText = keys.build(elementCount, (int) Math.min(sourceBytes, json.data.length), 1);
    return new CollectionColumn(
        offsets,
        lengths,
        List.of(new SliceColumn(ColumnType.STRING, keyText), values),
        elementCount);
  }

  private Position locateElement(int element) {
    int owner = owners[element];
    String suffix =
        keys == null
            ? "[" + (element - offsets[owner]) + "]"
            : "." + keys.toUniformColumn(element).getText(0);
    return positions.apply(owner).appendPath(suffix);
  }

  private void ensureCapacity(int count) {
    int oldCapacity = lengths.length;
    if (count > oldCapacity) {
      int capacity = Math.max(count, Math.max(context.rowCount(), 2 * oldCapacity));
      offsets = Arrays.copyOf(offsets, capacity);
      lengths = Arrays.copyOf(lengths, capacity);
      Arrays.fill(lengths, oldCapacity, capacity, TextColumn.MISSING);
    }
  }
}
