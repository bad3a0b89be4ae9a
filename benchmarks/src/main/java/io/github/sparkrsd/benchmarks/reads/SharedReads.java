package io.github.sparkrsd.benchmarks.reads;

import io.github.sparkrsd.benchmarks.data.Checksum;
import io.github.sparkrsd.benchmarks.data.Encoding;
import io.github.sparkrsd.benchmarks.data.RowGenerator;
import io.github.sparkrsd.benchmarks.data.RowSchema;
import io.github.sparkrsd.benchmarks.measure.BenchmarkContext;
import io.github.sparkrsd.benchmarks.measure.TargetRatio;
import io.github.sparkrsd.benchmarks.measure.Timing;
import io.github.sparkrsd.benchmarks.server.Api;
import io.github.sparkrsd.benchmarks.server.ResponseArchive;
import io.github.sparkrsd.testing.Rsd;
import java.io.IOException;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Counts the requests of queries in which Spark runs the scan of one table twice. */
public final class SharedReads {
  /** {@code copyCount} is how often the result contains each row of the table. */
  private record Query(String name, int copyCount, UnaryOperator<Dataset<Row>> transform) {}

  private SharedReads() {}

  public static void runCases(BenchmarkContext context) throws IOException {
    RowGenerator generator = new RowGenerator(RowSchema.NARROW, context.seed());
    int pageCount = context.scaleSize(Latency.REQUESTS);
    int rowCount = pageCount * Latency.PAGE_SIZE;
    Checksum table = generator.computeChecksum(rowCount, generator.getColumns());
    String key = generator.getColumns().get(0).getName();
    ResponseArchive archive = new ResponseArchive(context.directory());
    new PagedDataset(generator, "/rows", 0, rowCount, Latency.PAGE_SIZE).putNumberedPages(archive);
    try (Api api = archive.startServer(PagedDataset.EMPTY_PAGE, Latency.LATENCY)) {
      Rsd script =
          Scripts.addPageNumberPaging(
              Scripts.createTableScript(generator.getColumns(), Encoding.JSON, api.getUrl("/rows")),
              Latency.PAGE_SIZE);
      for (Query query :
          List.of(
              new Query("`orderBy`", 1, rows -> rows.orderBy(key)),
              new Query("A self-join", 1, rows -> rows.join(rows.select(key), key)),
              new Query("A union", 2, rows -> rows.union(rows)))) {
        Timing measured =
            Latency.measureRead(
                context,
                api,
                query.name() + " of " + pageCount + " pages",
                new Checksum(
                    table.rowCount() * query.copyCount(), table.crcSum() * query.copyCount()),
                () -> query.transform().apply(context.readScript(script)));
        context
            .report()
            .addComparison(
                measured, TargetRatio.ofMaxTime(1.5), Latency.computeLowerBound(pageCount));
      }
    }
  }
}
