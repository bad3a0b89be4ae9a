package io.github.sparkrsd.runtime.execution.analysis;

import io.github.sparkrsd.runtime.language.script.AttributeName;
import io.github.sparkrsd.runtime.language.script.Template;
import java.util.Map;

/**
 * A pushed value that can be computed at the start of a loop iteration, before its inner calls.
 *
 * @param operands the attributes that {@code template} reads and that the iteration assigns first
 */
public record FixedValue(Template template, Map<AttributeName, FixedValue> operands) {
  int countTemplates() {
    return 1 + operands.values().stream().mapToInt(FixedValue::countTemplates).sum();
  }
}
