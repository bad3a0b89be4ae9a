package io.github.sparkrsd.runtime.pushdown;

import io.github.sparkrsd.runtime.pushdown.Condition.Operator;
import io.github.sparkrsd.runtime.pushdown.ValueDomain.Bound;
import java.io.Serializable;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * The destination of a column's value or bound: an input, a query parameter, or both.
 *
 * @param overrides whether the parameter replaces one of the same name in the URL
 * @param operators the operators that the mapping lists
 */
record PushdownTarget(
    String name,
    boolean isInput,
    boolean isParameter,
    boolean overrides,
    Set<Operator> operators,
    ParameterEncoder encoder)
    implements Serializable {

  /** The case-insensitive identity of the target. */
  String getKey() {
    return name.toLowerCase(Locale.ROOT);
  }

  /** The value for which the server returns a superset of the rows within {@code bound}, if any. */
  Optional<String> encodeCoveringBound(Bound bound) {
    Operator inclusive = bound.isLower() ? Operator.GREATER_OR_EQUAL : Operator.LESS_OR_EQUAL;
    return operators.contains(inclusive)
        ? encoder.encodeInclusiveBound(bound)
        : encoder.encodeExclusiveBound(bound);
  }
}
