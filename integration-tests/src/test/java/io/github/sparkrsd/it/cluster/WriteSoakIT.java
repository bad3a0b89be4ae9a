package io.github.sparkrsd.it.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.github.sparkrsd.benchmarks.writes.WriteSoak;
import io.github.sparkrsd.it.support.SparkTestBase;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The write soak of the benchmarks, at a small size. */
@Tag(SparkTestBase.CLUSTER)
class WriteSoakIT extends SparkTestBase {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @Timeout(300)
  void faultsCauseNoDuplicateRows(boolean usesIdempotencyKey) {
    assumeFalse(spark.sparkContext().isLocal(), "kills executors");

    WriteSoak.Result result =
        new WriteSoak(spark, 600, 1).writeRows(directory.resolve("results"), usesIdempotencyKey);

    assertThat(result.executorKilled()).isTrue();
    assertThat(result.faultCount()).isPositive();
    assertThat(result.duplicateCount()).isZero();
    assertThat(result.mismatchCount()).isZero();
    assertThat(result.unknownCount() == 0).isEqualTo(usesIdempotencyKey);
    assertThat(result.uncreatedCount() == 0).isEqualTo(usesIdempotencyKey);
  }
}
