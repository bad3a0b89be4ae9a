package io.github.sparkrsd.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sparkrsd.it.support.SparkTestBase;
import io.github.sparkrsd.testing.Project;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Checks the assumptions of the other integration tests. */
@Tag(SparkTestBase.SMOKE)
class HarnessIT extends SparkTestBase {
  @Test
  void loadsTheRuntimeOnlyFromTheShadedJar() {
    assertThat(System.getProperty("java.class.path"))
        .contains(Project.getConnectorJar().toString())
        .doesNotContain("rsd-runtime");
  }

  @Test
  void rowsAreSortedByValue() {
    assertThat(runSql("SELECT id, string(id) FROM range(11, 8, -1)"))
        .containsExactly("9|9", "10|10", "11|11");
  }
}
