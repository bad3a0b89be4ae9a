package io.github.sparkrsd.runtime.language.script.parse;

import io.github.sparkrsd.runtime.common.error.Location;
import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.language.script.ScriptWarning;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A script's errors and warnings. Compilation continues after an error, to report several. */
final class Diagnostics {
  private static final int MAX_ERROR_COUNT = 20;

  private final List<ScriptWarning> warnings = new ArrayList<>();

  /** Deduplicated by message, because a file may be included many times. */
  private final Map<String, RsdException> errors = new LinkedHashMap<>();

  void addWarning(Location location, String message) {
    warnings.add(new ScriptWarning(location, message));
  }

  void addError(RsdException error) {
    if (errors.size() < MAX_ERROR_COUNT) {
      errors.putIfAbsent(error.getMessage(), error);
    }
  }

  /** Runs {@code action} and records any {@link RsdException} that it throws. */
  void runRecordingError(Runnable action) {
    try {
      action.run();
    } catch (RsdException e) {
      addError(e);
    }
  }

  List<ScriptWarning> getWarnings() {
    return List.copyOf(warnings);
  }

  /** Throws the first error, with the others as suppressed exceptions. */
  void requireNoErrors() {
    if (!errors.isEmpty()) {
      RsdException first = errors.values().iterator().next();
      errors.values().stream().skip(1).forEach(first::addSuppressed);
      throw first;
    }
  }
}
