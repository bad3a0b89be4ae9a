package io.github.sparkrsd.runtime.execution.interpreter;

import io.github.sparkrsd.runtime.language.script.AttributeName;
import io.github.sparkrsd.runtime.operation.taint.TaintedString;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A row that is serialized to a task. There may be millions, so it uses a single array. */
final class DetachedRow implements Row {
  private static final long serialVersionUID = 1L;

  @SuppressWarnings("serial") // Strings, and lists of them.
  private final Object[] namesAndValues;

  private final TaintedString.Source source;

  DetachedRow(Object[] namesAndValues, TaintedString.Source source) {
    this.namesAndValues = namesAndValues;
    this.source = source;
  }

  @Override
  public TaintedString.Source getSource() {
    return source;
  }

  @Override
  public @Nullable Object getValue(String key) {
    for (int i = 0; i < namesAndValues.length; i += 2) {
      if (AttributeName.toLowerCase((String) namesAndValues[i]).equals(key)) {
        return namesAndValues[i + 1];
      }
    }
    return null;
  }

  @Override
  public List<String> getNames() {
    return IntStream.range(0, namesAndValues.length / 2)
        .mapToObj(i -> (String) namesAndValues[2 * i])
        .toList();
  }
}
