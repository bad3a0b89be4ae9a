package io.github.sparkrsd.read;

import io.github.sparkrsd.runtime.common.io.Counters;
import io.github.sparkrsd.runtime.common.io.Counters.Counter;
import java.util.Arrays;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.metric.CustomSumMetric;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.util.Utils;

/** The metrics of a scan node in the Spark UI. Spark instantiates each class by name. */
public final class ScanMetrics {
  private ScanMetrics() {}

  static CustomMetric[] createMetrics() {
    return new CustomMetric[] {
      new Requests(),
      new Bytes(),
      new Retries(),
      new Throttled(),
      new Nulled(),
      new UnmatchedColumns()
    };
  }

  static CustomTaskMetric[] toTaskMetrics(Counters counters) {
    return Arrays.stream(Counter.values())
        .map(counter -> new Value(counter.name(), counters.getValue(counter)))
        .toArray(CustomTaskMetric[]::new);
  }

  private record Value(String name, long value) implements CustomTaskMetric {}

  /** A sum over the planning and all tasks. */
  public abstract static class Sum extends CustomSumMetric {
    private final Counter counter;
    private final String description;

    Sum(Counter counter, String description) {
      this.counter = counter;
      this.description = description;
    }

    @Override
    public String name() {
      return counter.name();
    }

    @Override
    public String description() {
      return description;
    }
  }

  public static final class Requests extends Sum {
    public Requests() {
      super(Counter.REQUESTS, "requests");
    }
  }

  public static final class Bytes extends Sum {
    public Bytes() {
      super(Counter.BYTES, "bytes received");
    }

    @Override
    public String aggregateTaskMetrics(long[] values) {
      return Utils.bytesToString(Arrays.stream(values).sum());
    }
  }

  public static final class Retries extends Sum {
    public Retries() {
      super(Counter.RETRIES, "retries");
    }
  }

  public static final class Throttled extends Sum {
    public Throttled() {
      super(Counter.THROTTLED_MILLIS, "time throttled (ms)");
    }
  }

  public static final class UnmatchedColumns extends Sum {
    public UnmatchedColumns() {
      super(Counter.UNMATCHED_COLUMNS, "columns never matched");
    }
  }

  public static final class Nulled extends Sum {
    public Nulled() {
      super(Counter.VALUES_NULLED, "values nulled");
    }
  }
}
