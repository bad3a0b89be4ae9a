package io.github.sparkrsd.runtime.language.formatter;

import io.github.sparkrsd.testing.GeneratedPage;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FormatterPageTest {
  private static final String INTRODUCTION =
      """
      <!-- Generated from the formatter definitions by FormatterPageTest; -Ddocs.rewrite updates it. -->
      # Formatters

      A formatter follows a pipe in a [bracket expression](language.md#bracket-expressions):
      `[name | trim() | toupper()]`. Names ignore case, and empty parentheses may be omitted.

      In a signature, `x?` is optional and `x=1` has a default. A formatter that ends in `yes?, no?`
      is a predicate: it returns `true` or `false`, or the matching argument if there is one. An unset
      input is an error, except for `def`, `allownull` and those that need no input.
      """;

  @Test
  void referencePageMatchesDefinitions() throws IOException {
    StringBuilder page = new StringBuilder(INTRODUCTION);
    for (FormatterCategory category : Formatters.CATEGORIES) {
      page.append("\n## " + category.title() + "\n\n" + category.introduction() + "\n\n");
      page.append("| Formatter | Result | Input | Example | Output |\n|---|---|---|---|---|\n");
      category.formatters().forEach(formatter -> page.append(formatRow(formatter)));
    }
    page.append(
        "\n## Unsupported formatters\n\nThese fail with an error that states the reason.\n\n");
    page.append(
        "- Specific to CData's server products: "
            + formatCodeList(Formatters.SERVER_PRODUCT_NAMES)
            + ".\n");
    page.append("- File system access: " + formatCodeList(Formatters.FILE_SYSTEM_NAMES) + ".\n");

    GeneratedPage.assertUpToDate("docs/formatters.md", page.toString());
  }

  private static String formatRow(Formatter formatter) {
    List<String> aliases = formatter.getNames().subList(1, formatter.getNames().size());
    Formatter.Example example = formatter.getExample();
    return Stream.of(
            formatCode(formatter.getName() + "(" + formatter.getParameters() + ")"),
            formatter.getDescription()
                + (aliases.isEmpty() ? "" : " Also " + formatCodeList(aliases) + "."),
            example.input().isEmpty() ? "unset" : formatCodeList(example.input()),
            formatCode(example.call()),
            formatCode(example.result()))
        .map(cell -> cell.replace("|", "\\|"))
        .collect(Collectors.joining(" | ", "| ", " |\n"));
  }

  private static String formatCodeList(List<String> texts) {
    return texts.stream().map(FormatterPageTest::formatCode).collect(Collectors.joining(", "));
  }

  private static String formatCode(String text) {
    boolean isUnpadded = !text.isEmpty() && text.equals(text.strip());
    return "`" + (isUnpadded ? text : "'" + text + "'").replace("\t", "<tab>") + "`";
  }
}
