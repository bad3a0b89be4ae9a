package io.github.sparkrsd.runtime.execution.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sparkrsd.testing.MockApi;
import io.github.sparkrsd.testing.Response;
import io.github.sparkrsd.testing.Rsd;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TaskRetryTest {
  @AutoClose final MockApi api = new MockApi();

  @ParameterizedTest
  @CsvSource({"maxRetries, 0", "idempotent, false"})
  void postWithALostResponseIsNotSentByTheNextAttempt(String option, String value) {
    api.onPath("/t", Response.dropConnection());
    Rsd script =
        Rsd.ofColumns("id:integer")
            .withAttribute("URI", api.getUrl("/t"))
            .withAttribute("Method", "POST")
            .withAttribute("Data", "a=1");
    ScanFixture scan = new ScanFixture(script).withOption(option, value);
    Partition partition = scan.planPartitions().get(0);

    assertThatThrownBy(() -> scan.readRows(partition)).hasMessageContaining("POST");
    assertThatThrownBy(() -> scan.readRows(partition))
        .hasMessageContainingAll("POST", "earlier attempt");
    assertThat(api.getRequests()).hasSize(1);
  }
}
