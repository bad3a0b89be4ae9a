package io.github.sparkrsd.runtime.data.convert;

import io.github.sparkrsd.runtime.common.io.Counters;
import io.github.sparkrsd.runtime.data.nested.LeafConverter;
import io.github.sparkrsd.runtime.data.vector.Column;
import io.github.sparkrsd.runtime.data.vector.TextColumn;
import io.github.sparkrsd.runtime.data.vector.TypedColumn;
import java.util.function.Function;
import java.util.function.IntConsumer;

/**
 * The conversion of the scalar fields of one batch of a nested column.
 *
 * @param converters gives the converter of a field
 */
record NestedConversion(
    Function<Column, Converter> converters, boolean permissive, Counters counters)
    implements LeafConverter {
  @Override
  public TypedColumn convertLeaf(
      Column field, TextColumn text, int count, IntConsumer invalidIndexes) {
    return converters.apply(field).convertScalars(text, count, counters, invalidIndexes);
  }

  @Override
  public void reportInvalid(Column field, String cause) {
    if (!permissive) {
      throw Converter.appendOptionHint(Converter.createError(field, cause));
    }
    counters.addAmount(Counters.Counter.VALUES_NULLED, 1);
  }
}
