package io.github.sparkrsd.runtime.language.script.parse;

import io.github.sparkrsd.runtime.common.error.Location;
import io.github.sparkrsd.runtime.common.error.RsdException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Scanner output: a recognized tag, or the text between tags. */
sealed interface Node {
  Location location();

  /** Raw text, including markup that is not RSD. */
  record Text(String text, boolean cdata, Location location) implements Node {}

  /**
   * A keyword or a child of {@code api:info}. Its name and its parameters' names are lower case.
   */
  record Tag(String name, Map<String, String> parameters, List<Node> children, Location location)
      implements Node {

    /** Returns the value of the first of {@code aliases} that is present, or null. */
    @Nullable String findParameter(String... aliases) {
      for (String alias : aliases) {
        if (parameters.containsKey(alias)) {
          return parameters.get(alias);
        }
      }
      return null;
    }

    String getParameter(String parameter, String fallback) {
      return parameters.getOrDefault(parameter, fallback);
    }

    String requireParameter(String parameter) {
      String value = findParameter(parameter);
      if (value == null || value.isBlank()) {
        throw createError("<" + getDisplayName() + "> requires the parameter '" + parameter + "'.");
      }
      return value;
    }

    List<Tag> getChildTags() {
      return children.stream().filter(Tag.class::isInstance).map(Tag.class::cast).toList();
    }

    String getDisplayName() {
      return Keywords.DECLARATIONS.contains(name) ? name : "api:" + name;
    }

    RsdException createError(String message) {
      return RsdException.ofFatal(message).withLocation(location);
    }
  }
}
