package io.github.sparkrsd.benchmarks.writes;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkEnv;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import scala.Tuple2;

/** Finds the executors' processes. Executors load this class, so it references no test support. */
final class ExecutorPids {
  private ExecutorPids() {}

  /** Runs jobs until {@code executorCount} executors have replied. The keys are executor IDs. */
  static Map<String, Long> collectPids(SparkSession spark, int executorCount) {
    JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    Map<String, Long> pids = new HashMap<>();
    while (pids.size() < executorCount) {
      pids.putAll(
          context
              .parallelize(List.of(0, 1, 2, 3), 4)
              .mapToPair(
                  unused ->
                      new Tuple2<>(SparkEnv.get().executorId(), ProcessHandle.current().pid()))
              .collectAsMap());
    }
    return pids;
  }
}
