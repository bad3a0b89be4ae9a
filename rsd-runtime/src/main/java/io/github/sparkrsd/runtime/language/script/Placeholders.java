package io.github.sparkrsd.runtime.language.script;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Names in braces, such as {@code {id}}, that are replaced by an input's value. */
public final class Placeholders {
  /** Group 1 is the placeholder name. */
  public static final Pattern PATTERN = Pattern.compile("\\{([^{}\\s\"',]++)}");

  private Placeholders() {}

  /** Whether the text of an {@code other:filter} maps to this placeholder. */
  public static boolean isNamedBy(@Nullable String filter, String name) {
    return filter != null
        && AttributeName.toLowerCase(filter).contains(AttributeName.toLowerCase("{" + name + "}"));
  }
}
