package io.github.sparkrsd.benchmarks.micro;

import io.github.sparkrsd.benchmarks.data.RowGenerator;
import io.github.sparkrsd.benchmarks.data.RowSchema;
import io.github.sparkrsd.benchmarks.measure.Report;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs the JMH benchmarks of this package, each in a JVM of its own. */
public final class JmhRunner {
  static final int ROW_COUNT = 5000;
  private static final String SEED_PROPERTY = "benchmarks.seed";
  private static final int ITERATIONS = 3;

  private JmhRunner() {}

  public static void runBenchmarks(
      long seed, double scale, @Nullable Path profileDirectory, Report report)
      throws RunnerException {
    TimeValue iteration = TimeValue.milliseconds((long) Math.ceil(1000 * scale));
    ChainedOptionsBuilder options =
        new OptionsBuilder()
            .include(JmhRunner.class.getPackageName())
            .mode(Mode.AverageTime)
            .timeUnit(TimeUnit.NANOSECONDS)
            .operationsPerInvocation(ROW_COUNT)
            .warmupIterations(ITERATIONS)
            .warmupTime(iteration)
            .measurementIterations(ITERATIONS)
            .measurementTime(iteration)
            .forks(1)
            .jvmArgsAppend("-D" + SEED_PROPERTY + "=" + seed)
            .shouldFailOnError(true);
    if (profileDirectory != null) {
      options.addProfiler("jfr", "dir=" + profileDirectory);
    }
    Runner runner =
        new Runner(
            options.build(),
            OutputFormatFactory.createFormatInstance(System.err, VerboseMode.NORMAL));
    for (RunResult result : runner.run()) {
      report.addMeasurement(
          formatName(result.getParams()),
          String.format(Locale.ROOT, "%.1f ns a row", result.getPrimaryResult().getScore()));
    }
  }

  static RowGenerator createGenerator(RowSchema schema) {
    return new RowGenerator(schema, Long.getLong(SEED_PROPERTY, 1));
  }

  static void requireAllRows(int rowCount) {
    if (rowCount != ROW_COUNT) {
      throw new IllegalStateException("Expected " + ROW_COUNT + " rows but read " + rowCount);
    }
  }

  private static String formatName(BenchmarkParams params) {
    String method = params.getBenchmark();
    String type =
        method.substring(JmhRunner.class.getPackageName().length() + 1, method.lastIndexOf('.'));
    return params.getParamsKeys().stream()
        .map(params::getParam)
        .collect(Collectors.joining(", ", type + ": ", ""));
  }
}
