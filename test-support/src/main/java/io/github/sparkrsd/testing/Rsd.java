package io.github.sparkrsd.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Builds the text of an RSD file, so that a test specifies only what differs from the defaults. */
public final class Rsd {
  private final StringBuilder info = new StringBuilder();
  private final StringBuilder settings = new StringBuilder();
  private String getBlock = "<api:call op=\"jsonproviderGet\"><api:push/></api:call>";

  private Rsd() {}

  /** Columns are {@code name} (a string), {@code name:type} or {@code name:type:xPath}. */
  public static Rsd ofColumns(String... columns) {
    Rsd script = new Rsd();
    for (String column : columns) {
      String[] parts = column.split(":", 3);
      script.withInfo(
          "<attr name=\"%s\" xs:type=\"%s\" other:xPath=\"%s\"/>"
              .formatted(
                  parts[0],
                  parts.length > 1 ? parts[1] : "string",
                  parts.length > 2 ? parts[2] : parts[0]));
    }
    return script;
  }

  /** Adds an {@code attr} or {@code input} element, as written. */
  public Rsd withInfo(String element) {
    info.append("    ").append(element).append('\n');
    return this;
  }

  public Rsd withInput(String name, String type) {
    return withInfo("<input name=\"%s\" xs:type=\"%s\"/>".formatted(name, type));
  }

  public Rsd withInput(String name, String type, String defaultValue) {
    return withInfo(
        "<input name=\"%s\" xs:type=\"%s\" default=\"%s\"/>".formatted(name, type, defaultValue));
  }

  /** Adds an {@code api:set} before the GET block. The value is not escaped. */
  public Rsd withAttribute(String attribute, Object value) {
    settings.append("  <api:set attr=\"%s\" value=\"%s\"/>\n".formatted(attribute, value));
    return this;
  }

  /** Replaces the GET block's statements, which by default push each row of one JSON call. */
  public Rsd withGetBlock(String statements) {
    getBlock = statements;
    return this;
  }

  public String toText() {
    return """
        <api:script xmlns:api="http://apiscript.com/ns?v1" xmlns:xs="http://www.w3.org/2001/XMLSchema">
          <api:info title="Test" xmlns:other="http://apiscript.com/ns?v1">
        %s  </api:info>
        %s  <api:script method="GET">
        %s  </api:script>
        </api:script>
        """
        .formatted(info, settings, getBlock.indent(4));
  }

  public Path writeTo(Path file) {
    try {
      return Files.writeString(file, toText());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
