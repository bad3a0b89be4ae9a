package io.github.sparkrsd.runtime.data.nested;

import io.github.sparkrsd.runtime.common.error.Excerpt;
import io.github.sparkrsd.runtime.data.vector.Column;
import io.github.sparkrsd.runtime.data.vector.ColumnType;
import java.util.function.IntFunction;

/** The shredder of a type whose values are JSON objects or arrays. */
abstract sealed class ContainerShredder extends Shredder
    permits StructShredder, CollectionShredder {
  final char closer;
  private final char opener;

  ContainerShredder(Context context, Column column, IntFunction<Position> positions) {
    super(context, column, positions);
    opener = column.type() == ColumnType.ARRAY ? '[' : '{';
    closer = column.type() == ColumnType.ARRAY ? ']' : '}';
  }

  @Override
  final void readValue(int index) {
    byte first = json.peekByte();
    if (first == opener) {
      readMembers(index, json.enterContainer(closer));
    } else if (first == 'n') {
      json.skipValue();
    } else {
      readOtherValue(index);
    }
  }

  /** Consumes the rest of a container, up to and including the closing bracket. */
  abstract void readMembers(int index, boolean hasMembers);

  /** Empty text is null, as in a flat column. PHP and others confuse {} and []. */
  private void readOtherValue(int index) {
    String source = json.readSource();
    if (source.equals("[]") || source.equals("{}")) {
      readMembers(index, false);
    } else if (!source.equals("\"\"")) {
      String expected = opener == '[' ? "an array" : "an object";
      rejectValue(index, source, Excerpt.of(source) + " is not " + expected + ".");
    }
  }

  /** Returns {@code child} named {@code path}, with the conversion settings of this column. */
  final Column inheritSettings(Column child, String path) {
    Column named = child.withName(path);
    Column dated = child.dateFormat() == null ? named.withDateFormat(column.dateFormat()) : named;
    Column exact = column.rejectsRounding() ? dated.withRoundingRejected() : dated;
    return column.rejectsLeadingZeros() ? exact.withLeadingZerosRejected() : exact;
  }
}
