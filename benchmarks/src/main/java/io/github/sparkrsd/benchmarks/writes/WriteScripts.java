package io.github.sparkrsd.benchmarks.writes;

import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The script and the input that the write benchmarks share. */
final class WriteScripts {
  private static final String SCRIPT =
      """
      <api:script xmlns:api="http://apiscript.com/ns?v1" xmlns:xs="http://www.w3.org/2001/XMLSchema">
        <api:info title="rows" xmlns:other="http://apiscript.com/ns?v1">
          <attr name="number" xs:type="long" other:xPath="/json/number"/>
          <attr name="name" xs:type="string" other:xPath="/json/name"/>
        </api:info>
        <api:set attr="URI" value="%s"/>
        <api:set attr="JSONPath" value="$."/>
        <api:script method="GET"><api:push op="jsonproviderGet"/></api:script>
        <api:script method="POST">
          <api:set attr="method" value="POST"/>
          <api:set attr="ContentType" value="application/json"/>
          <api:set attr="data" value="%s"/>
          <api:push op="jsonproviderGet"/>
        </api:script>
      </api:script>
      """;

  private WriteScripts() {}

  /** Posts the rows numbered 0 to {@code rowCount - 1} to {@code url}, with {@code body}. */
  static DataFrameWriter<Row> createWriter(
      SparkSession spark, int rowCount, String url, String body) {
    return spark
        .range(rowCount)
        .selectExpr("id AS number", "sha2(string(id), 256) AS name")
        .write()
        .format("rsd")
        .mode("append")
        .option("script", SCRIPT.formatted(url, body));
  }
}
