package io.github.sparkrsd.runtime.language.formatter;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.ZoneOffset;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValueComparatorTest {
  @ParameterizedTest
  @CsvSource({
    "9, 10, -1",
    "007, 7, 0",
    "-2, -10, 1",
    "1e3, 1000.0, 0",
    "99999999999999999999, 100000000000000000000, -1",
    "2024-03-01T01:00:00+02:00, 2024-02-29T23:30:00Z, -1",
    "2024-03-01, 1 Mar 2024, 0",
    "12/31/2023, 01/02/2024, -1",
    "31/12/2023, 01/02/2024, -1",
    "9a, 10a, 1",
    "a, A, 1",
    "'', 0, -1",
    "1e999999999, 2, -1"
  })
  void ordersNumbersThenDatesThenText(String a, String b, int sign) {
    assertThat(Integer.signum(ValueComparator.compareValues(a, b, ZoneOffset.UTC))).isEqualTo(sign);
    assertThat(Integer.signum(ValueComparator.compareValues(b, a, ZoneOffset.UTC)))
        .isEqualTo(-sign);
  }
}
