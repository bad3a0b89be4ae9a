package io.github.sparkrsd.runtime.execution.vector;

import io.github.sparkrsd.runtime.data.vector.TextColumn;
import io.github.sparkrsd.runtime.operation.taint.TaintedString;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The values of an expression, by row index in the batch. Only the selected rows are defined.
 *
 * @param hasFilterText whether a value may have filter taint, which can change a formatter's result
 */
record TextVector(TextColumn column, boolean hasFilterText) {
  static final TextVector UNSET = new TextVector(TextColumn.ofUniform(null), false);

  static TextVector ofUniform(@Nullable CharSequence value) {
    return new TextVector(
        TextColumn.ofUniform(value == null ? null : requireEncodable(value.toString())),
        TaintedString.hasFragment(value, TaintedString.Fragment::isFromFilter));
  }

  /** UTF-8 cannot store an unpaired surrogate, which a later statement might pair again. */
  static String requireEncodable(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))
          && !Character.isSupplementaryCodePoint(text.codePointAt(i++))) {
        throw new Deoptimization();
      }
    }
    return text;
  }

  boolean isUniform() {
    return column.isUniform();
  }

  /** Returns empty text for an unset value. */
  String getText(int row) {
    return Objects.requireNonNullElse(column.getText(row), "");
  }

  /** Returns the index after the value's last byte. An unset value has no bytes. */
  int getEnd(int row) {
    return column.getStart(row) + Math.max(0, column.getLength(row));
  }
}
