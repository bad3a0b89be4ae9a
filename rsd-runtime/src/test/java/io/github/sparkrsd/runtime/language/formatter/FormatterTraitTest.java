package io.github.sparkrsd.runtime.language.formatter;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FormatterTraitTest {
  @ParameterizedTest
  @CsvSource({
    "INCREMENTS, add mathadd",
    "NULLABLE_IDENTITY, allownull",
    "REPLACES_SUBSTRING, replace",
    "FORMATS_DATE, todate toutc dateadd fromfiletime"
  })
  void onlyExpectedFormattersDeclareTrait(FormatterTrait trait, String expectedNames) {
    assertThat(
            Formatters.getNames().stream()
                .filter(name -> Formatters.getFormatter(name).hasTrait(trait)))
        .containsExactlyInAnyOrder(expectedNames.split(" "));
  }
}
