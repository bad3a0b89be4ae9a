package io.github.sparkrsd.runtime.execution.vector;

/** A compiled template. */
interface VectorExpression {
  /** {@code selection} is not empty. */
  TextVector evaluateRows(BatchState state, Selection selection);
}
