package io.github.sparkrsd.runtime.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sparkrsd.runtime.common.config.Option;
import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.testing.GeneratedPage;
import io.github.sparkrsd.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OptionsPageTest {
  private static final String INTRODUCTION =
      """
      <!-- Generated from the options' declarations by OptionsPageTest; -Ddocs.rewrite updates it. -->

      # Options

      Names ignore case and spaces. In descending precedence, a value comes from the script's call, a
      separate option, `connectionString`, or a profile's defaults. The value of an option marked
      secret is always redacted. Any option but `script` may contain a
      [secret reference](secrets.md#secret-references), such as `{{env:NAME}}`.

      | Other option names | |
      |---|---|
      | `input.<name>` | The value of an input |
      | `filter.<column>` | The same as `other:filter` on that column |
      | `batchSize.<column>` | The same as `other:batchsize` on that column; `0` sends each key alone |
      | An input of an operation, such as `Method` or `pageurlpath` | The default for calls that do not set it |
      | Any other name | A script reads it as `[_connection.Name]` |

      An unused option causes a warning with the nearest known name. CData's properties for
      logging, caching, pooling and licensing are ignored, with one warning for all.
      """;

  @Test
  void thePageMatchesTheDeclarations() throws IOException {
    StringBuilder page = new StringBuilder(INTRODUCTION);
    for (KnownOptions.Topic topic : KnownOptions.TOPICS) {
      page.append("\n## " + topic.title() + "\n\n| Option | Default | Meaning |\n|---|---|---|\n");
      for (Option<?> option : topic.listOptions()) {
        page.append(
            "| `%s`%s | %s | %s |\n"
                .formatted(
                    option.name(),
                    option.secret() ? " (secret)" : "",
                    option.defaultText() == null ? "" : "`" + option.defaultText() + "`",
                    option.description().replace("|", "\\|")));
      }
    }
    GeneratedPage.assertUpToDate("docs/options.md", page.toString());
  }

  @Test
  void everyClassOfOptionsIsATopic() throws IOException {
    Set<String> topics =
        KnownOptions.TOPICS.stream()
            .map(topic -> topic.declarations().getSimpleName() + ".java")
            .collect(Collectors.toSet());
    try (Stream<Path> sources = Files.walk(Project.resolvePath("rsd-runtime/src/main/java"))) {
      for (Path source :
          sources.filter(path -> path.toString().endsWith("Options.java")).toList()) {
        if (Files.readString(source).contains("public static final Option<")) {
          assertThat(topics).contains(source.getFileName().toString());
        }
      }
    }
    assertThat(KnownOptions.getAll())
        .map(option -> Settings.normalizeName(option.name()))
        .doesNotHaveDuplicates();
  }
}
