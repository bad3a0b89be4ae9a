package io.github.sparkrsd.benchmarks.reads;

import io.github.sparkrsd.benchmarks.data.Field;
import io.github.sparkrsd.benchmarks.data.RowGenerator;
import io.github.sparkrsd.benchmarks.measure.Stopwatch;
import io.github.sparkrsd.benchmarks.measure.Timing;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Collectors;

/** Times DuckDB's scan of JSON lines on local files: a reference without HTTP and Spark. */
final class DuckDbReference {
  private DuckDbReference() {}

  static Timing measureScan(Stopwatch stopwatch, Path directory, List<Field> columns, int rowCount)
      throws IOException {
    // An aggregate of each column makes DuckDB convert every value.
    String aggregates =
        columns.stream()
            .map(column -> "max(" + column.path().replace('/', '.') + ")")
            .collect(Collectors.joining(", "));
    String query =
        "SELECT count(*), %s FROM read_ndjson(?, columns = %s)"
            .formatted(aggregates, RowGenerator.toDuckDbColumns(columns));
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement settings = connection.createStatement();
        PreparedStatement scan = connection.prepareStatement(query)) {
      settings.execute("SET threads = 2");
      scan.setString(1, directory + "/*");
      return stopwatch.measureMedian("DuckDB on local files", () -> runScan(scan, rowCount));
    } catch (SQLException e) {
      throw new IOException(e);
    }
  }

  private static void runScan(PreparedStatement scan, int expectedRowCount) {
    try (ResultSet result = scan.executeQuery()) {
      long rowCount = result.next() ? result.getLong(1) : 0;
      if (rowCount != expectedRowCount) {
        throw new IllegalStateException(
            "DuckDB: expected " + expectedRowCount + " rows but read " + rowCount);
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
