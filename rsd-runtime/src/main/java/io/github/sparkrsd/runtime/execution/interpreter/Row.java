package io.github.sparkrsd.runtime.execution.interpreter;

import io.github.sparkrsd.runtime.language.script.AttributeName;
import io.github.sparkrsd.runtime.operation.taint.TaintedString;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The attributes of one row that an operation returned. */
interface Row extends Serializable {
  /** A {@code CharSequence}, a list of them, or null. */
  @Nullable Object getValue(String key);

  List<String> getNames();

  /** The taint source of the row's values. */
  default TaintedString.Source getSource() {
    return TaintedString.Source.RESPONSE;
  }

  /** Copies the attributes that match {@code isRequired}; the copy does not retain the batch. */
  default Row detachAttributes(Predicate<String> isRequired) {
    List<String> requiredNames =
        getNames().stream()
            .filter(
                name ->
                    isRequired.test(AttributeName.toLowerCase(name))
                        && getValue(AttributeName.toLowerCase(name)) != null)
            .toList();
    Object[] namesAndValues = new Object[requiredNames.size() * 2];
    for (int i = 0; i < requiredNames.size(); i++) {
      namesAndValues[2 * i] = requiredNames.get(i);
      namesAndValues[2 * i + 1] =
          Objects.requireNonNull(getValue(AttributeName.toLowerCase(requiredNames.get(i))));
    }
    return new DetachedRow(namesAndValues, getSource());
  }
}
