package io.github.sparkrsd.runtime.pushdown;

import io.github.sparkrsd.runtime.common.error.Excerpt;
import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.language.script.TableInfo.Attr;
import io.github.sparkrsd.runtime.language.script.TableInfo.Input;

/** Errors for conditions that cannot be pushed down to the script, each with a remedy. */
final class BindingErrors {
  private BindingErrors() {}

  static RsdException createUnboundInputError(Input input) {
    String name = input.column().name();
    String fallback = input.defaultValue() == null ? "an unset input" : describeDefault(input);
    return RsdException.ofFatal(
            ("The query has a condition, expression or function on input '%1$s' that cannot be passed to the script, and would only be evaluated on %2$s."
                    + " Supply its values with %1$s = ..., %1$s IN (...), a closed range of at most %3$d values if it is a date or an integer,"
                    + " or an equality join that does not keep this table's unmatched rows; or set the option input.%1$s."
                    + " If a function receives whole rows and does not need the input, drop the column first.")
                .formatted(name, fallback, Binder.MAX_RANGE_VALUE_COUNT))
        .withLocation(input.location());
  }

  static RsdException createUnusedInputError(Input input) {
    return RsdException.ofFatal(
            ("A condition or expression on input '%1$s' cannot select rows, because a read never uses that input."
                    + " Remove it, set the option input.%1$s, or name the API's parameter in other:filter or in the option filter.%1$s.")
                .formatted(input.column().name()))
        .withLocation(input.location());
  }

  static RsdException createRestrictiveDefaultError(
      ColumnMapping mapping, PushdownTarget target, Input input) {
    String remedy =
        mapping.lowerTargets().contains(target)
            ? "a lower bound, such as %s >= ..."
            : mapping.upperTargets().contains(target)
                ? "an upper bound, such as %s < ..."
                : "%s = ... or IN (...)";
    return RsdException.ofFatal(
            ("The condition on '%1$s' does not set input '%2$s'; %3$s would exclude matching rows."
                    + " Add %4$s, directly on the column; or set the option input.%2$s.")
                .formatted(
                    mapping.getName(),
                    input.column().name(),
                    describeDefault(input),
                    remedy.formatted(mapping.getName())))
        .withLocation(input.location());
  }

  static RsdException createIgnoredParameterError(Attr attr) {
    return RsdException.ofFatal(
            ("The API seems to ignore the parameter for column '%1$s': every value of the filter or join returned the same rows, and the responses lack the column."
                    + " Correct its other:filter or its path. If these values really share their rows, declare '%1$s' as an input instead of an attr, which accepts that.")
                .formatted(attr.column().name()))
        .withLocation(attr.location());
  }

  static RsdException createSeparatorError(String column, String key) {
    return RsdException.ofFatal(
        ("The key %2$s of column '%1$s' contains a comma, which separates the keys of a batch."
                + " Filter out such keys, or set the option batchSize.%1$s to 0 to send each key alone.")
            .formatted(column, Excerpt.of(key)));
  }

  private static String describeDefault(Input input) {
    return input.isSecret() ? "its default" : "its default '" + input.defaultValue() + "'";
  }
}
