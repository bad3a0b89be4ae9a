package io.github.sparkrsd.it.connector;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sparkrsd.it.support.SparkTestBase;
import io.github.sparkrsd.testing.Response;
import io.github.sparkrsd.testing.Rsd;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Struct, array, map and variant columns, and user schemas. */
class NestedTypesIT extends SparkTestBase {
  private static final String ORDERS =
      """
      {"meta": {"region": "eu", "zones": [1, 2]}, "data": [
        {"id": 1, "buyer": {"name": "Ann", "age": "old"}, "note": "7", "stock": {"x": 1},
         "lines": [{"sku": "p", "price": 12345678901234567.89}, {"sku": "q"}]},
        {"id": 2, "buyer": null, "note": {"k": [true]}, "lines": []}]}
      """;

  @Test
  @Tag(SMOKE)
  void prunesNestedFields() {
    Dataset<Row> orders =
        loadScript(
            serveOrders(
                "buyer", "struct<name:string,age:int>",
                "lines", "array<struct<sku:string,price:decimal(20,2)>>",
                "stock", "map<string,smallint>"));

    Dataset<Row> pruned =
        orders.where("buyer.name = 'Ann'").selectExpr("explode(lines.price)", "stock.x");
    assertThat(collectRows(pruned)).containsExactly("null|1", "12345678901234567.89|1");
    assertThatThrownBy(orders::collectAsList)
        .hasStackTraceContaining("'buyer.age' to int: 'old'")
        .hasStackTraceContaining(api.getUrl("/orders"));
  }

  @Test
  void permissiveModeNullsOnlyTheInvalidField() {
    Dataset<Row> orders =
        loadScript(serveOrders("buyer", "struct<name:string,age:int>"), "mode", "PERMISSIVE");

    assertThat(collectRows(orders)).containsExactly("1|[Ann,null]", "2|null");
  }

  @Test
  void repeatsANestedValueOfTheEnvelope() {
    Rsd script =
        serveOrders()
            .withInfo(
                "<attr name='meta' xs:type='struct<region:string,zones:array<int>>' other:xPath='/json/meta'/>");

    assertThat(collectRows(loadScript(script).selectExpr("id", "meta.region", "meta.zones[1]")))
        .containsExactly("1|eu|2", "2|eu|2");
  }

  @Test
  void aScriptReadsAndWritesJsonText() {
    Rsd script =
        serveOrders("stock", "map<string,int>", "copy", "string", "made", "array<int>")
            .withGetBlock(
                """
                <api:call op="jsonproviderGet" out="row">
                  <api:set attr="row.copy" value="[row.stock | def('none')]"/>
                  <api:set attr="row.made" value="\\[[row.id], 9\\]"/>
                  <api:push item="row"/>
                </api:call>
                """);

    assertThat(collectRows(loadScript(script).selectExpr("id", "copy", "made[0]", "made[1]")))
        .containsExactly("1|{\"x\":1}|1|9", "2|none|2|9");
  }

  @Test
  void readsVariantsOnSpark4() {
    Rsd script = serveOrders("note", "variant", "lines", "array<struct<price:variant>>");

    if (spark.version().startsWith("3.")) {
      assertThatThrownBy(() -> loadScript(script)).hasMessageContaining("requires Spark 4");
    } else {
      assertThat(
              collectRows(loadScript(script).selectExpr("id", "to_json(note)", "to_json(lines)")))
          .containsExactly("1|\"7\"|[{\"price\":12345678901234567.89},{}]", "2|{\"k\":[true]}|[]");
    }
  }

  @Test
  void readsXml() {
    api.onPath(
        "/orders",
        Response.ofXml(
            "<r><o id='1'><line sku='p'><n>2</n></line><x/><line sku='q'/></o>"
                + "<o id='2'><line sku='r'><n>4</n></line></o></r>"));
    Dataset<Row> orders =
        createReader("uri", api.getUrl("/orders"), "XPath", "/r/o")
            .schema("id int, line array<struct<sku:string,n:bigint>>")
            .load();

    assertThat(collectRows(orders.selectExpr("id", "inline(line)")))
        .containsExactly("1|p|2", "1|q|null", "2|r|4");
  }

  @Test
  void aSchemaChoosesOrdersAndRetypesTheColumnsOfAScript() {
    String script = serveOrders("buyer", "string", "note", "string").toText();
    Dataset<Row> orders =
        createReader("script", script).schema("buyer struct<name:string>, ID tinyint").load();

    assertThat(orders.schema().simpleString())
        .isEqualTo("struct<buyer:struct<name:string>,ID:tinyint>");
    assertThat(collectRows(orders.where("id < 2"))).containsExactly("[Ann]|1");
    assertThatThrownBy(() -> createReader("script", script).schema("idd int").load())
        .hasMessageContainingAll("'idd'", "'id'");
    assertThatThrownBy(() -> createReader("script", script).schema("id map<int,int>").load())
        .hasMessageContainingAll("'id'", "map<int,int>", "does not support");
  }

  @Test
  void hintsRetypeANestedFieldOfADiscoveredTable() {
    serveOrders();
    Dataset<Row> orders =
        createReader("uri", api.getUrl("/orders"), "DataModel", "Nested")
            .option("schemaHints", "id string, stock.x double")
            .load();

    assertThat(collectRows(orders.selectExpr("typeof(id)", "stock.x")))
        .containsExactly("string|null", "string|1.0");
  }

  @Test
  void rescuesWhatASchemaOmits() {
    serveOrders();
    Dataset<Row> orders =
        createReader("uri", api.getUrl("/orders"), "rescuedDataColumn", "rest")
            .schema("id int, buyer struct<name:string>")
            .load();

    assertThat(orders.where("id = 1").first().<String>getAs("rest"))
        .contains("\"buyer.age\":\"old\"", "\"note\":\"7\"")
        .doesNotContain("Ann");
  }

  @Test
  void aSchemaNeedsNoSampledRows() {
    api.onPath("/orders", Response.ofBytes("application/json", "{\"data\":[]}".getBytes(UTF_8)));

    assertThat(collectRows(createReader("uri", api.getUrl("/orders")).schema("id int").load()))
        .isEmpty();
  }

  /** {@code namesAndTypes} alternates the names and types of the columns after {@code id}. */
  private Rsd serveOrders(String... namesAndTypes) {
    api.onPath("/orders", Response.ofBytes("application/json", ORDERS.getBytes(UTF_8)));
    Rsd script =
        Rsd.ofColumns("id:integer")
            .withAttribute("URI", api.getUrl("/orders"))
            .withAttribute("JSONPath", "$.data");
    for (int i = 0; i < namesAndTypes.length; i += 2) {
      script.withInfo(
          "<attr name='%s' xs:type='%s'/>".formatted(namesAndTypes[i], namesAndTypes[i + 1]));
    }
    return script;
  }
}
