package io.github.sparkrsd.runtime.data.vector;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Arrays or maps, as ranges of the child columns: the elements, or the keys and the values. */
public final class CollectionColumn implements TypedColumn {
  private final int[] offsets;
  private final int[] lengths;
  private final List<TypedColumn> children;
  private final int elementCount;

  /** A negative value in {@code lengths} is a null collection. */
  public CollectionColumn(
      int[] offsets, int[] lengths, List<TypedColumn> children, int elementCount) {
    this.offsets = offsets;
    this.lengths = lengths;
    this.children = children;
    this.elementCount = elementCount;
  }

  @Override
  public boolean isNull(int row) {
    return lengths[row] < 0;
  }

  @Override
  public TypedColumn getChild(int ordinal) {
    return children.get(ordinal);
  }

  @Override
  public int getElementOffset(int row) {
    return offsets[row];
  }

  @Override
  public int getElementCount(int row) {
    return lengths[row];
  }

  @Override
  public int getTotalElementCount() {
    return elementCount;
  }

  @Override
  public @Nullable Object getValue(int row) {
    if (isNull(row)) {
      return null;
    }
    IntStream indexes = IntStream.range(offsets[row], offsets[row] + lengths[row]);
    if (children.size() == 1) {
      return indexes.mapToObj(getChild(0)::getValue).toList();
    }
    Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
    indexes.forEach(index -> entries.put(getChild(0).getValue(index), getChild(1).getValue(index)));
    return entries;
  }

  @Override
  public TypedColumn selectRows(int[] rows, int count) {
    CollectionColumn selected =
        new CollectionColumn(new int[count], new int[count], children, elementCount);
    for (int i = 0; i < count; i++) {
      selected.offsets[i] = offsets[rows[i]];
      selected.lengths[i] = lengths[rows[i]];
    }
    return selected;
  }

  @Override
  public long getRetainedBytes() {
    return 8L * offsets.length + children.stream().mapToLong(TypedColumn::getRetainedBytes).sum();
  }
}
