package io.github.sparkrsd.runtime.data.time;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sparkrsd.runtime.common.error.RsdException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DatePatternTest {
  private static final ZonedDateTime TIME = ZonedDateTime.parse("2024-12-30T15:04:05.120+02:00");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          d                            | 12/30/2024                        | DAYS
          D                            | Monday, December 30, 2024         | DAYS
          f                            | Monday, December 30, 2024 3:04 PM | MINUTES
          G                            | 12/30/2024 3:04:05 PM             | SECONDS
          R                            | Mon, 30 Dec 2024 13:04:05 GMT     | SECONDS
          s                            | 2024-12-30T15:04:05               | SECONDS
          o                            | 2024-12-30T15:04:05.1200000+02:00 | MICROS
          u                            | 2024-12-30 13:04:05Z              | SECONDS
          YYYY-MM-DD                   | 2024-12-30                        | DAYS
          yyyy                         | 2024                              | YEARS
          MMM yy                       | Dec 24                            | MONTHS
          yyyyMMddHH                   | 2024123015                        | HOURS
          yyyyMMddHHmmssfff            | 20241230150405120                 | MILLIS
          yyyy-MM-ddTHH:mm:ssZ         | 2024-12-30T13:04:05Z              | SECONDS
          yyyy-MM-dd HH:mm:ss.FFF z    | 2024-12-30 15:04:05.12 +2         | MILLIS
          yyyy-MM-dd'T'HH:mm:ss.SSSXX  | 2024-12-30T15:04:05.120+0200      | MILLIS
          EEE d.M.yyyy 'at' h\\h t      | Mon 30.12.2024 at 3h P            | HOURS
          epoch                        | 1735563845                        | SECONDS
          EpochMs                      | 1735563845120                     | MILLIS
          file                         | 133800374451200000                | MICROS
          """)
  void formatsAndParsesRoundTrip(String patternText, String text, ChronoUnit resolution) {
    DatePattern pattern = DatePattern.of(patternText);

    assertThat(pattern.formatTime(TIME)).isEqualTo(text);
    assertThat(pattern.getResolution()).isEqualTo(resolution);
    ZonedDateTime parsed = pattern.parseTime(text, TIME.getZone());
    assertThat(parsed).isBeforeOrEqualTo(TIME).isAfter(TIME.minus(1, resolution));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          dd/MM/yyyy              | 1/2/2024                  | 2024-02-01T00:00:00Z
          dd-MMM-yy               | 01-FEB-75                 | 1975-02-01T00:00:00Z
          yyyy-MM-ddThh:mm:sszzz  | 2024-02-01T15:00:00Z      | 2024-02-01T15:00:00Z
          yyyy-MM-ddTHH:mm:ssZ    | 2024-02-01T15:00:00+0100  | 2024-02-01T14:00:00Z
          yyyy-MM-dd HH:mm:ss.fff | 2024-02-01 15:00:00.5     | 2024-02-01T15:00:00.5Z
          epoch                   | -1.5                      | 1969-12-31T23:59:58.5Z
          """)
  void parsesUnambiguousVariants(String patternText, String text, Instant expected) {
    assertThat(DatePattern.of(patternText).parseTime(text, ZoneOffset.UTC).toInstant())
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          dd/MM/yyyy       | 30/02/2024       | is not a date in the pattern 'dd/MM/yyyy'
          dd/MM/yyyy       | 01/02/24         | is not a date
          yyyy-mm-dd       | 2024-02-01       | no month (MM; mm is the minute)
          yyyy-MM-dd HH:ss | 2024-02-01 10:30 | no minute
          dd/MM            | 01/02            | no year
          %Y-%m-%d         | 2024-02-01       | such as yyyy-MM-dd
          epoch            | 1700000000000    | the format is epochms
          epochms          | 1e999999999      | is not a count of milliseconds
          """)
  void rejectsInvalidDateOrPattern(String patternText, String text, String cause) {
    assertThatThrownBy(() -> DatePattern.of(patternText).parseTime(text, ZoneOffset.UTC))
        .isInstanceOf(RsdException.class)
        .hasMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2019-01-01                    | 2024-12-30
          20190101                      | 20241230
          2019-01                       | 2024-12
          31.01.2019                    | 30.12.2024
          1/31/2019 1:00 AM             | 12/30/2024 3:04 PM
          2019-01-01 00:00              | 2024-12-30 15:04
          2019-01-01T00:00:00Z          | 2024-12-30T13:04:05Z
          20190101T000000Z              | 20241230T130405Z
          2019-01-01T00:00:00.000+0000  | 2024-12-30T15:04:05.120+0200
          Tue, 01 Jan 2019 00:00:00 GMT | Mon, 30 Dec 2024 13:04:05 GMT
          1546300800                    | 1735563845
          1546300800000                 | 1735563845120
          yesterday                     |
          0                             |
          """)
  void infersPatternFromExample(String example, String expected) {
    assertThat(LenientDateParser.inferPattern(example).map(pattern -> pattern.formatTime(TIME)))
        .isEqualTo(Optional.ofNullable(expected));
  }

  @ParameterizedTest
  @ValueSource(strings = {"01/01/2019", "1.2.2019 10:00"})
  void rejectsExampleWithAmbiguousDayOrder(String example) {
    assertThatThrownBy(() -> LenientDateParser.inferPattern(example))
        .hasMessageContaining("other:dateformat");
  }
}
