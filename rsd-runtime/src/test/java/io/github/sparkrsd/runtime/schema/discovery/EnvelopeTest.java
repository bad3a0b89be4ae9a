package io.github.sparkrsd.runtime.schema.discovery;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.common.io.Body;
import io.github.sparkrsd.runtime.format.Format;
import io.github.sparkrsd.runtime.schema.codegen.TableModel;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EnvelopeTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "next": "/t?page=2"            | /json/next
          "meta": {"next_cursor": "c"}   | /json/meta/next_cursor
          "has_more": true               | /json/has_more
          "has_more": false, "next": null | ''
          "moreInfo": "x"                | ''
          """)
  void detectsNextPageIndicator(String fields, String sign) {
    Body body = Body.of(("{\"data\": [{\"next\": 1}], " + fields + "}").getBytes(UTF_8));
    Sample sample = Sample.of("t", Format.JSON, List.of(body));
    TableModel table = TableInferrer.inferTables(sample, Settings.NONE).get(0);

    assertThat(Envelope.of(sample, table, Settings.NONE).findNextPageIndicator().orElse(""))
        .isEqualTo(sign);
  }
}
