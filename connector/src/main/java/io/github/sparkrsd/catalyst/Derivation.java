package io.github.sparkrsd.catalyst;

import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.KnownFloatingPointNormalized;
import org.apache.spark.sql.catalyst.optimizer.NormalizeNaNAndZero;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampType;

/** How an expression derives from a column, ordered from the strongest relation to the weakest. */
enum Derivation {
  IDENTITY,
  /** An order-preserving cast, so range bounds also apply to the column. */
  ORDER_PRESERVING_CAST,
  /** A cast to or from string, so only equality also applies to the column. */
  STRING_CAST,
  /** A predicate on the expression implies no predicate on the column. */
  OPAQUE;

  /** The relation of an expression to its only child. */
  static Derivation of(Expression expression) {
    if (expression instanceof KnownFloatingPointNormalized
        || expression instanceof NormalizeNaNAndZero) {
      return IDENTITY;
    }
    if (!(expression instanceof Cast cast)) {
      return OPAQUE;
    }
    DataType from = cast.child().dataType();
    DataType to = cast.dataType();
    if (to instanceof StringType && !to.equals(DataTypes.StringType)) {
      // Under a collation other than UTF8_BINARY, different strings compare as equal.
      return OPAQUE;
    }
    if (from instanceof StringType || to instanceof StringType) {
      return STRING_CAST;
    }
    boolean isIntegral = from instanceof LongType || from instanceof IntegerType;
    boolean isWidening = Cast.canUpCast(from, to) || to instanceof DoubleType;
    boolean isOrderedNumericCast =
        from instanceof NumericType && to instanceof NumericType && (isIntegral || isWidening);
    return isOrderedNumericCast || (from instanceof DateType && to instanceof TimestampType)
        ? ORDER_PRESERVING_CAST
        : OPAQUE;
  }

  Derivation combineWith(Derivation next) {
    return compareTo(next) >= 0 ? this : next;
  }
}
