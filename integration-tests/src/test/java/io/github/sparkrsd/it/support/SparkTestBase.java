package io.github.sparkrsd.it.support;

import io.github.sparkrsd.testing.MockApi;
import io.github.sparkrsd.testing.Rsd;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Provides each test with a mock API, a temporary directory and an isolated session. */
@Timeout(120)
public abstract class SparkTestBase {
  /** Tags the few tests that also run on Spark 3.5 with Scala 2.13. */
  public static final String SMOKE = "smoke";

  /** Tags the tests that also run on executor processes, with Spark 4.0. */
  public static final String CLUSTER = "cluster";

  protected final SparkSession spark = SharedSpark.newSession();
  @AutoClose protected final MockApi api = new MockApi();
  @TempDir protected Path directory;

  /** A reader for format rsd. {@code options} alternates names and values. */
  protected DataFrameReader createReader(String... options) {
    DataFrameReader reader = spark.read().format("rsd");
    for (int i = 0; i < options.length; i += 2) {
      reader = reader.option(options[i], options[i + 1]);
    }
    return reader;
  }

  /** Saves the script as {@code table.rsd} and loads that file. */
  protected Dataset<Row> loadScript(Rsd script, String... options) {
    return createReader(options).load(script.writeTo(directory.resolve("table.rsd")).toString());
  }

  /** Each row as its values joined by {@code |}, sorted by every column from the left. */
  protected static List<String> collectRows(Dataset<Row> table) {
    // Sorted here, as a sort by Spark would change the plan.
    return table.collectAsList().stream()
        .sorted(SparkTestBase::compareRows)
        .map(row -> row.mkString("|"))
        .toList();
  }

  protected List<String> runSql(String query) {
    return collectRows(spark.sql(query));
  }

  /** The physical plan, as {@code explain()} prints it. */
  protected static String explainPlan(Dataset<Row> table) {
    return table.queryExecution().executedPlan().toString();
  }

  private static int compareRows(Row a, Row b) {
    for (int i = 0; i < a.size(); i++) {
      int order =
          a.get(i) instanceof Number x && b.get(i) instanceof Number y
              ? Double.compare(x.doubleValue(), y.doubleValue())
              : toSortKey(a.get(i)).compareTo(toSortKey(b.get(i)));
      if (order != 0) {
        return order;
      }
    }
    return 0;
  }

  private static String toSortKey(Object value) {
    return value == null ? "" : " " + value;
  }
}
