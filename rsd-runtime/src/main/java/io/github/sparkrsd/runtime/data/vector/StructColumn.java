package io.github.sparkrsd.runtime.data.vector;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Structs, as one column per field. The fields of a null struct are undefined. */
public final class StructColumn implements TypedColumn {
  private final boolean[] present;
  private final List<TypedColumn> fields;

  public StructColumn(boolean[] present, List<TypedColumn> fields) {
    this.present = present;
    this.fields = fields;
  }

  @Override
  public boolean isNull(int row) {
    return !present[row];
  }

  @Override
  public TypedColumn getChild(int ordinal) {
    return fields.get(ordinal);
  }

  @Override
  public @Nullable Object getValue(int row) {
    return isNull(row) ? null : fields.stream().map(field -> field.getValue(row)).toList();
  }

  @Override
  public TypedColumn selectRows(int[] rows, int count) {
    boolean[] selected = new boolean[count];
    for (int i = 0; i < count; i++) {
      selected[i] = present[rows[i]];
    }
    return new StructColumn(
        selected, fields.stream().map(field -> field.selectRows(rows, count)).toList());
  }

  @Override
  public long getRetainedBytes() {
    return present.length + fields.stream().mapToLong(TypedColumn::getRetainedBytes).sum();
  }
}
