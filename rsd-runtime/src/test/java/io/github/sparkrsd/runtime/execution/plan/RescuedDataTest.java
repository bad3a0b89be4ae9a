package io.github.sparkrsd.runtime.execution.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sparkrsd.testing.MockApi;
import io.github.sparkrsd.testing.Response;
import io.github.sparkrsd.testing.Rsd;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The rescued data is the only selected column, and still depends on all the others. */
class RescuedDataTest {
  private final MockApi api = new MockApi();

  @AfterEach
  void closeApi() {
    api.close();
  }

  private ScanFixture createScan(String row) {
    api.onPath("/t", Response.ofJson("{\"data\":[" + row + "]}"));
    Rsd script =
        Rsd.ofColumns("id:integer", "rest:string:rescued()")
            .withInfo("<attr name=\"buyer\" xs:type=\"struct&lt;age:bigint>\"/>")
            .withAttribute("URI", api.getUrl("/t"))
            .withAttribute("JSONPath", "$.data");
    return new ScanFixture(script).withColumns("rest");
  }

  @Test
  void rescuesUnknownFieldsOfStruct() {
    assertThat(createScan("{\"id\":1,\"buyer\":{\"age\":3,\"vip\":true},\"x\":2}").readRows())
        .containsExactly("{\"buyer.vip\":true,\"x\":2}");
  }

  @Test
  void rescuesValuesThatDoNotConvertInPermissiveMode() {
    assertThat(
            createScan("{\"id\":\"a\",\"buyer\":{\"age\":\"b\"}}")
                .withOption("mode", "PERMISSIVE")
                .readRows())
        .containsExactly("{\"id\":\"a\",\"buyer.age\":\"b\"}");
  }
}
