package io.github.sparkrsd.benchmarks.reads;

import io.github.sparkrsd.benchmarks.data.Checksum;
import io.github.sparkrsd.benchmarks.data.Encoding;
import io.github.sparkrsd.benchmarks.data.RowSchema;
import io.github.sparkrsd.benchmarks.measure.BenchmarkContext;
import io.github.sparkrsd.benchmarks.measure.Timing;
import io.github.sparkrsd.benchmarks.reads.ThroughputDataset.Compression;
import io.github.sparkrsd.testing.Rsd;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Compares scripts that have logic on each row with the same logic in Spark SQL on local files. */
public final class ScriptedReads {
  private ScriptedReads() {}

  public static void runCases(BenchmarkContext context) throws IOException {
    try (ThroughputDataset dataset =
        new ThroughputDataset(
            context,
            RowSchema.MIXED,
            Encoding.JSON,
            context.scaleSize(Throughput.PAGES),
            Throughput.PAGE_SIZE,
            Compression.NONE)) {
      compareWithSql(
          context,
          dataset,
          "Formatters on each row",
          """
          <api:set attr="row.extra"
            value="[row.email | split('@', 1) | toupper()]-[row.created | todate('yyyyMMdd')]"/>
          """,
          "upper(split_part(email, '@', 1)) || '-' || date_format(created, 'yyyyMMdd')");
      compareWithSql(
          context,
          dataset,
          "`api:if` on each row",
          """
          <api:if attr="row.score" value="5000" operator="greaterthan">
            <api:set attr="row.extra" value="high"/>
            <api:else><api:set attr="row.extra" value="[row.city]"/></api:else>
          </api:if>
          """,
          "CASE WHEN score > 5000 THEN 'high' ELSE city END");
    }
  }

  /** {@code statements} and {@code sqlExpression} both compute the column {@code extra}. */
  private static void compareWithSql(
      BenchmarkContext context,
      ThroughputDataset dataset,
      String name,
      String statements,
      String sqlExpression)
      throws IOException {
    List<Timing> sparkTimings = new ArrayList<>();
    Checksum expected = null;
    for (var reader : dataset.createJsonReads(dataset.getGenerator().getColumns()).entrySet()) {
      Supplier<Dataset<Row>> read =
          () -> reader.getValue().get().selectExpr("*", sqlExpression + " AS extra");
      expected = expected == null ? Checksum.of(read.get()) : expected;
      sparkTimings.add(context.stopwatch().measureMedian(reader.getKey(), expected, read));
    }
    Rsd script =
        dataset
            .createScript()
            .withInfo("<attr name=\"extra\" xs:type=\"string\"/>")
            .withGetBlock(
                "<api:call op=\"jsonproviderGet\" out=\"row\">"
                    + statements
                    + "<api:push item=\"row\"/></api:call>");
    Timing measured =
        context
            .stopwatch()
            .measureMedian(
                name + ": " + dataset.describeSize(),
                Objects.requireNonNull(expected),
                () -> context.readScript(script));
    context
        .report()
        .addComparison(measured, Throughput.TWICE_SPARK, sparkTimings.toArray(Timing[]::new));
  }
}
