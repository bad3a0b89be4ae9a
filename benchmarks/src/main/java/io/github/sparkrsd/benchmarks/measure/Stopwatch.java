package io.github.sparkrsd.benchmarks.measure;

import io.github.sparkrsd.benchmarks.data.Checksum;
import java.io.IOException;
import java.nio.file.Path;
import java.text.ParseException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import jdk.jfr.Configuration;
import jdk.jfr.Recording;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** Times a read, from {@code load} to the last row, after verifying its checksum. */
public final class Stopwatch {
  private static final int MIN_TIMED_RUNS = 3;

  private final Duration phaseDuration;
  private final @Nullable Path profileDirectory;
  private int recordingCount;

  /**
   * @param phaseDuration a short read is repeated for this long, to warm up and again to be timed
   * @param profileDirectory receives a flight recording of each read's timed runs
   */
  public Stopwatch(Duration phaseDuration, @Nullable Path profileDirectory) {
    this.phaseDuration = phaseDuration;
    this.profileDirectory = profileDirectory;
  }

  public Timing measureMedian(String name, Checksum expected, Supplier<Dataset<Row>> read)
      throws IOException {
    verifyChecksum(name, expected, read);
    return measureMedian(name, () -> read.get().write().format("noop").mode("overwrite").save());
  }

  /** For work that verifies its own result. */
  public Timing measureMedian(String name, Runnable work) throws IOException {
    measureRuns(work, 1);
    double[] times = runWithProfiling(name, () -> measureRuns(work, MIN_TIMED_RUNS));
    return new Timing(name, (times[(times.length - 1) / 2] + times[times.length / 2]) / 2);
  }

  /** For a read too long to repeat: the time of the run that checks it. */
  public Timing measureOnce(String name, Checksum expected, Supplier<Dataset<Row>> read)
      throws IOException {
    return runWithProfiling(
        name, () -> new Timing(name, measureSeconds(() -> verifyChecksum(name, expected, read))));
  }

  private static void verifyChecksum(String name, Checksum expected, Supplier<Dataset<Row>> read) {
    Checksum actual = Checksum.of(read.get());
    if (!actual.equals(expected)) {
      throw new IllegalStateException(name + ": expected " + expected + " but read " + actual);
    }
  }

  /** The times of the runs, sorted. */
  private double[] measureRuns(Runnable action, int minRuns) {
    List<Double> times = new ArrayList<>();
    long start = System.nanoTime();
    while (times.size() < minRuns || System.nanoTime() - start < phaseDuration.toNanos()) {
      times.add(measureSeconds(action));
    }
    return times.stream().mapToDouble(Double::doubleValue).sorted().toArray();
  }

  private static double measureSeconds(Runnable action) {
    long start = System.nanoTime();
    action.run();
    return (System.nanoTime() - start) / 1e9;
  }

  private <T> T runWithProfiling(String name, Supplier<T> action) throws IOException {
    if (profileDirectory == null) {
      return action.get();
    }
    try (Recording recording = new Recording(Configuration.getConfiguration("profile"))) {
      recording.start();
      T result = action.get();
      // Numbered, since several reads have the same name.
      String file = (++recordingCount + " " + name).toLowerCase(Locale.ROOT);
      recording.dump(profileDirectory.resolve(String.join("-", file.split("[^a-z0-9]+")) + ".jfr"));
      return result;
    } catch (ParseException e) {
      throw new IllegalStateException(e);
    }
  }
}
