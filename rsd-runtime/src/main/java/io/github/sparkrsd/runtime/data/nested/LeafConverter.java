package io.github.sparkrsd.runtime.data.nested;

import io.github.sparkrsd.runtime.data.vector.Column;
import io.github.sparkrsd.runtime.data.vector.ColumnType;
import io.github.sparkrsd.runtime.data.vector.SliceColumn;
import io.github.sparkrsd.runtime.data.vector.TextColumn;
import io.github.sparkrsd.runtime.data.vector.TypedColumn;
import java.util.function.IntConsumer;

/** Converts the scalar fields of a nested column, and decides what an invalid value means. */
public interface LeafConverter {
  /** Converts nothing and rejects nothing, for a pass that only looks for unknown fields. */
  LeafConverter TEXT_ONLY =
      new LeafConverter() {
        @Override
        public TypedColumn convertLeaf(
            Column field, TextColumn text, int count, IntConsumer invalidIndexes) {
          return new SliceColumn(ColumnType.STRING, text);
        }

        @Override
        public void reportInvalid(Column field, String cause) {}
      };

  /**
   * Converts the first {@code count} values of {@code text}.
   *
   * @param field named by its full path
   * @param invalidIndexes gets the index of each value that was replaced with null
   */
  TypedColumn convertLeaf(Column field, TextColumn text, int count, IntConsumer invalidIndexes);

  /** Throws, or returns if the value is to be replaced with null. */
  void reportInvalid(Column field, String cause);
}
