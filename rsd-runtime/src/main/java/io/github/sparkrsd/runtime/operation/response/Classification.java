package io.github.sparkrsd.runtime.operation.response;

/** The result of classifying a response that is not an error. */
public enum Classification {
  /** The row path leads to rows, or to parents of rows. */
  ROWS,
  /** An empty row array, status 204, or a response that an option declares empty. */
  EMPTY,
  /** The row array is absent, null or an empty object, and nothing indicates a failure. */
  OMITTED,
  /** Status 200 without a body. */
  NO_BODY
}
