package io.github.sparkrsd.benchmarks.measure;

import io.github.sparkrsd.testing.Rsd;
import java.nio.file.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * The shared state of a benchmark group.
 *
 * @param directory for data; deleted after the group
 * @param scale the fraction of the full sizes to run
 */
public record BenchmarkContext(
    SparkSession spark,
    Path directory,
    long seed,
    double scale,
    Stopwatch stopwatch,
    Report report) {
  public int scaleSize(int fullSize) {
    return Math.max(1, (int) Math.round(fullSize * scale));
  }

  public Dataset<Row> readScript(Rsd script) {
    return spark.read().format("rsd").option("script", script.toText()).load();
  }
}
