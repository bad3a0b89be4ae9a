package io.github.sparkrsd.runtime.language.script;

import io.github.sparkrsd.runtime.common.error.Location;

/** A compiler warning about one line of a script. */
public record ScriptWarning(Location location, String message) {
  @Override
  public String toString() {
    return location + ": " + message;
  }
}
