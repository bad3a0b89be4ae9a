package io.github.sparkrsd.runtime.format.extract;

/**
 * The destination of a matched value.
 *
 * @param index the index of the field or the document path
 * @param rank of two matches the one with the lower rank wins; 0 is the best
 */
public record Slot(Kind kind, int index, int rank) {
  /** A rank holds the match distance in its high bits, and the interpretation's index below. */
  private static final int DISTANCE_SHIFT = 16;

  static int getDistance(int rank) {
    return rank >>> DISTANCE_SHIFT;
  }

  Slot addDistance(int distance) {
    return new Slot(kind, index, rank + (distance << DISTANCE_SHIFT));
  }

  enum Kind {
    FIELD,
    /** A field that collects every match. */
    EVERY,
    /** A field that collects every match, each of which is JSON text. */
    EVERY_JSON,
    /** A hidden field that collects every match of an operand of a {@link ScopeFilter}. */
    SCOPE_OPERAND,
    /** An operand of a predicate on a step that is no scope. */
    ELEMENT_OPERAND,
    /** A value that counts only if the element filter at the index accepts its element. */
    CONDITIONAL,
    /** No value: marks the elements that the element filter at the index tests. */
    FILTER_END,
    /** A document path. */
    VALUE,
    /** A document path into the rows, such as a cursor, for which the last row counts. */
    LAST_VALUE
  }
}
