package io.github.sparkrsd.runtime.common.error;

import java.io.Serializable;

/** A line of a script, counted from 1. */
public record Location(String file, int line) implements Serializable {
  /** The name of a script that discovery generated in memory, whose lines no user can look up. */
  public static final String DISCOVERED_SCRIPT = "option uri";

  @Override
  public String toString() {
    return file.equals(DISCOVERED_SCRIPT) ? "Discovered table" : file + ":" + line;
  }
}
