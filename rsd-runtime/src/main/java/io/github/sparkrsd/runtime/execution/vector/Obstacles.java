package io.github.sparkrsd.runtime.execution.vector;

import io.github.sparkrsd.runtime.common.error.Location;
import io.github.sparkrsd.runtime.language.script.AttributeName;
import io.github.sparkrsd.runtime.language.script.Reference;
import org.jspecify.annotations.Nullable;

/** Records the first statement of a body that cannot be vectorized. */
final class Obstacles {
  private Location location;
  private @Nullable String firstObstacle;

  Obstacles(Location location) {
    this.location = location;
  }

  /** Sets the location of the statement that is being compiled. */
  void setLocation(Location statementLocation) {
    location = statementLocation;
  }

  /** {@code cause} completes a sentence whose subject is the location. */
  void addObstacle(String cause) {
    if (firstObstacle == null) {
      firstObstacle = location + " " + cause;
    }
  }

  @Nullable String getFirstObstacle() {
    return firstObstacle;
  }

  AttributeName requireConstantName(Reference reference) {
    if (reference.constantName() == null) {
      addObstacle("computes the name of an attribute or item");
    }
    return reference.toNamePattern();
  }

  AttributeName requireSingleAttribute(Reference reference) {
    AttributeName name = requireConstantName(reference);
    if (name.isWildcard()) {
      addObstacle("uses all attributes of '" + name + "'");
    } else if (name.index() != AttributeName.ALL_VALUES) {
      addObstacle("uses the multi-valued attribute '" + name + "'");
    }
    return name;
  }
}
