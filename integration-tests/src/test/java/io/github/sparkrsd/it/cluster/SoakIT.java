package io.github.sparkrsd.it.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.github.sparkrsd.benchmarks.soak.PagingStyle;
import io.github.sparkrsd.benchmarks.soak.Soak;
import io.github.sparkrsd.it.support.SparkTestBase;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The soak benchmark, at a small size and with one executor kill. */
@Tag(SparkTestBase.CLUSTER)
class SoakIT extends SparkTestBase {

  @ParameterizedTest
  @EnumSource
  @Timeout(300)
  void faultsCauseNoMissingOrDuplicateRows(PagingStyle paging) throws IOException {
    assumeFalse(spark.sparkContext().isLocal(), "kills executors");
    Soak soak = new Soak(spark, 4000, 1);
    boolean kill = paging == PagingStyle.ENUM_OVER_PAGES;

    Soak.Result result = kill ? soak.readKillingAnExecutor(paging) : soak.readTable(paging);

    assertThat(result.wrongRowCount()).isZero();
    assertThat(result.faultCount()).isPositive();
    assertThat(result.executorKilled()).isEqualTo(kill);
  }
}
