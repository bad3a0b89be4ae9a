package io.github.sparkrsd.runtime.format.reader;

import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.testing.Project;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A case of a data file: a title after "# ", lines of "name: value", its body in lines that start
 * with "&lt; " and its rows in lines that start with "&gt; ".
 */
public record FormatCase(List<String> lines) {
  public static List<FormatCase> loadCases(String resource) throws IOException {
    String text =
        Files.readString(Project.resolvePath("rsd-runtime/src/test/resources/formats/" + resource));
    return Stream.of(text.split("\n(?=# )"))
        .map(each -> new FormatCase(each.lines().toList()))
        .toList();
  }

  public String getTitle() {
    return lines.get(0);
  }

  public byte[] getBody() {
    String text = String.join("\n", getValues("<")).replace("␍", "\r").replace("␉", "\t");
    return text.getBytes(
        Charset.forName(getValues("encoding:").stream().findFirst().orElse("UTF-8")));
  }

  public Settings getSettings() {
    return Settings.of(Map.of("connectionString", String.join(";", getValues("options:"))));
  }

  /** The rest of each line that starts with the label. */
  public List<String> getValues(String label) {
    return lines.stream()
        .filter(line -> line.startsWith(label))
        .map(line -> line.substring(Math.min(line.length(), label.length() + 1)))
        .toList();
  }
}
