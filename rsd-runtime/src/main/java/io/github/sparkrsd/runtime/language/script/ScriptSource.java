package io.github.sparkrsd.runtime.language.script;

import io.github.sparkrsd.runtime.common.error.Location;
import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.common.io.Body;
import io.github.sparkrsd.runtime.common.io.TextDecoder;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A script's text with the files that it includes: all that an executor needs.
 *
 * @param name the file name for error messages
 * @param includes text by path, relative to the script's directory
 * @param rescuedDataColumn the name of a column to add for the data that no other column reads
 */
public record ScriptSource(
    String name,
    String text,
    Map<String, String> includes,
    @Nullable String rescuedDataColumn,
    UserSchema userSchema)
    implements Serializable {
  public ScriptSource(String name, String text, Map<String, String> includes) {
    this(name, text, includes, null, UserSchema.NONE);
  }

  public ScriptSource withRescuedDataColumn(@Nullable String columnName) {
    return new ScriptSource(name, text, includes, columnName, userSchema);
  }

  public ScriptSource withUserSchema(UserSchema schema) {
    return new ScriptSource(name, text, includes, rescuedDataColumn, schema);
  }

  /** Whether this is a stored procedure, an {@code .rsb} file. */
  public boolean isProcedure() {
    return name.regionMatches(true, name.length() - ".rsb".length(), ".rsb", 0, ".rsb".length());
  }

  public static ScriptSource of(String name, String text) {
    return new ScriptSource(name, text, Map.of());
  }

  /**
   * Decodes as UTF-8, or as the charset of a byte order mark. An invalid byte becomes U+FFFD, which
   * the parser rejects unless it is in a comment or a description, where it cannot change a row.
   */
  public static String decodeText(String name, byte[] content) {
    try {
      String text =
          TextDecoder.readPrefix(Body.of(content), StandardCharsets.UTF_8, content.length);
      if (text.indexOf('\0') >= 0) {
        throw RsdException.ofFatal(
                "The file is binary, or UTF-16 without a byte order mark. Save it with the encoding UTF-8.")
            .withLocation(new Location(name, 1));
      }
      return text;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Omits the text, which may contain secrets. */
  @Override
  public String toString() {
    return name;
  }
}
