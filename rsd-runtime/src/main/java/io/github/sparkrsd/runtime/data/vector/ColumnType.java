package io.github.sparkrsd.runtime.data.vector;

/** The types that a column can have. */
public enum ColumnType {
  STRING,
  LONG,
  DOUBLE,
  DECIMAL,
  BOOLEAN,
  DATE,
  TIMESTAMP,
  BINARY,
  STRUCT,
  ARRAY,
  /** A map with string keys. */
  MAP,
  /** Any JSON value. Requires Spark 4. */
  VARIANT;

  public boolean isTime() {
    return this == DATE || this == TIMESTAMP;
  }

  /** Whether a condition on a column of this type can be pushed down. */
  public boolean isComparable() {
    return this != BINARY && !isNested();
  }

  /** Whether a value of this type is JSON text in a script. */
  public boolean isNested() {
    return this == STRUCT || this == ARRAY || this == MAP || this == VARIANT;
  }
}
