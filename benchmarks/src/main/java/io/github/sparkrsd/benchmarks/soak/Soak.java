package io.github.sparkrsd.benchmarks.soak;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Random;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Reads one table under faults and compares every row. Executors need this class on their path. */
public record Soak(SparkSession spark, int rowCount, long seed) {
  private static final int MAX_PAGE_SIZE = 1000;
  private static final int MIN_PAGE_COUNT = 40;
  private static final long NO_ROW = -1;

  /** The statistics of one read. A wrong row is one that was missing, duplicated or changed. */
  public record Result(
      PagingStyle paging,
      long wrongRowCount,
      int requestCount,
      int faultCount,
      boolean executorKilled) {}

  public Result readTable(PagingStyle paging) throws IOException {
    return readTable(paging, NO_ROW);
  }

  /**
   * The executor that reaches a row in the middle half of the table halts, with its requests in
   * flight.
   */
  public Result readKillingAnExecutor(PagingStyle paging) throws IOException {
    return readTable(paging, rowCount / 4 + new Random(seed).nextInt(rowCount / 2));
  }

  static String createRowName(long id) {
    return "row " + Long.toHexString(id * 0x9E3779B97F4A7C15L);
  }

  private Result readTable(PagingStyle paging, long haltRowId) throws IOException {
    int pageSize = Math.min(MAX_PAGE_SIZE, rowCount / MIN_PAGE_COUNT);
    File haltMarker = Files.createTempFile("rsd-soak", null).toFile();
    try (FaultyApi api = new FaultyApi(rowCount, pageSize, seed + paging.name().hashCode())) {
      List<Long> ids =
          spark
              .read()
              .format("rsd")
              .option("script", paging.createScript(api.getUrl(), pageSize))
              .option("Timeout", FaultyApi.TIMEOUT_SECONDS)
              .options(api.createCredentials())
              .load()
              .map(createRowValidator(haltRowId, haltMarker), Encoders.LONG())
              .collectAsList();
      return new Result(
          paging,
          countWrongRows(ids),
          api.getRequestCount(),
          api.getFaultCount(),
          !haltMarker.exists());
    } finally {
      Files.deleteIfExists(haltMarker.toPath());
    }
  }

  /** Deleting the file succeeds once, so the task's next attempt does not halt. */
  private static MapFunction<Row, Long> createRowValidator(long haltRowId, File haltMarker) {
    return row -> {
      long id = row.getLong(0);
      if (id == haltRowId && haltMarker.delete()) {
        Runtime.getRuntime().halt(1);
      }
      return createRowName(id).equals(row.getString(1)) ? id : NO_ROW;
    };
  }

  private long countWrongRows(List<Long> ids) {
    long correctCount = ids.stream().filter(id -> id >= 0 && id < rowCount).distinct().count();
    return (rowCount - correctCount) + (ids.size() - correctCount);
  }
}
