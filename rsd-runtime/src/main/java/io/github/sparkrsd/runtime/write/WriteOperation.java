package io.github.sparkrsd.runtime.write;

import java.util.List;
import java.util.Locale;

/** The kind of a write, which selects the script's block. */
public enum WriteOperation {
  INSERT("POST"),
  UPDATE("MERGE PUT PATCH"),
  DELETE("DELETE");

  private final String methods;

  WriteOperation(String methods) {
    this.methods = methods;
  }

  /** The values of {@code method} on {@code api:script} that mean this operation, best first. */
  public List<String> getBlockMethods() {
    return List.of(methods.split(" "));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
