package io.github.sparkrsd.runtime.format.extract;

import io.github.sparkrsd.runtime.data.vector.TextColumn;
import io.github.sparkrsd.runtime.format.path.PathPredicate;
import java.util.function.IntFunction;

/**
 * A predicate of a row path. Its operands are hidden fields of its scope, so they may come after
 * the rows in a document of any size.
 *
 * @param firstField the index of the field of the first operand
 */
record ScopeFilter(PathPredicate predicate, int firstField) {
  boolean acceptsRow(IntFunction<TextColumn> columnByField, int row) {
    return predicate
        .expression()
        .evaluateWith(i -> MatchList.parseCell(columnByField.apply(firstField + i), row));
  }
}
