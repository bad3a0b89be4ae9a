package io.github.sparkrsd.it.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.sparkrsd.it.support.SparkTestBase;
import io.github.sparkrsd.testing.Response;
import io.github.sparkrsd.testing.Rows;
import io.github.sparkrsd.testing.Rsd;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ReadIT extends SparkTestBase {
  private Rsd servePagedRows(int rows) {
    List<Map<String, Object>> all = Rows.createNumbered(rows);
    api.onPath(
        "/rows",
        request -> Response.ofJson(Rows.getPage(all, request.getIntParam("page", 1), 100)));
    return Rsd.ofColumns("id:integer", "name")
        .withAttribute("URI", api.getUrl("/rows"))
        .withAttribute("JSONPath", "$.")
        .withAttribute("EnablePaging", true)
        .withAttribute("pagenumberparam", "page");
  }

  @Test
  @Tag(SMOKE)
  void readsEveryTypeAndNull() {
    api.onPath(
        "/t",
        Response.ofJson(
            """
            [{"n": 9007199254740993, "s": "東京", "d": 1.5, "m": 12345678901234567.89, "b": true,
              "t": "2024-03-01T10:00:00+02:00", "day": "2024-02-29", "raw": "AQI="}, {"n": null}]
            """));
    Dataset<Row> table =
        loadScript(
            Rsd.ofColumns(
                    "n:int",
                    "s",
                    "d:double",
                    "m:decimal",
                    "b:boolean",
                    "t:datetime",
                    "day:date",
                    "raw:binary")
                .withAttribute("URI", api.getUrl("/t"))
                .withAttribute("JSONPath", "$."));

    assertThat(table.schema().catalogString())
        .isEqualTo(
            "struct<n:bigint,s:string,d:double,m:decimal(38,18),b:boolean,t:timestamp,day:date,raw:binary>");
    assertThat(collectRows(table.selectExpr("n", "s", "d", "m", "b", "t", "day", "hex(raw)")))
        .containsExactly(
            "null|null|null|null|null|null|null|null",
            "9007199254740993|東京|1.5|12345678901234567.890000000000000000|true|2024-03-01T08:00:00Z|2024-02-29|0102");
  }

  @Test
  void explainShowsThePushdownAndSendsNothing() {
    Dataset<Row> events =
        loadScript(Shop.serveEvents(api, List.of()))
            .where("at >= '2024-03-01' AND at < '2024-04-01'");
    assertThat(explainPlan(events))
        .contains(
            "PushedFilters: [GreaterThanOrEqual(at,",
            "Inputs: [from: 2024-03-01, to: 2024-04-01]",
            "Split: ",
            "Bodies: ",
            " is vectorized");

    Dataset<Row> comments =
        loadScript(Shop.serveComments(api)).where("post IN ('1', '2')").select("id").limit(3);
    assertThat(explainPlan(comments))
        .contains("PushedLimit: 3", "post: 2 values")
        .doesNotContain("Filter ", "post#");
    assertThat(api.getRequests()).isEmpty();
  }

  @Test
  void aLimitStopsThePaging() {
    assertThat(loadScript(servePagedRows(5000)).limit(21).collectAsList()).hasSize(21);
    assertThat(api.getRequests()).hasSizeLessThanOrEqualTo(4);
  }

  @Test
  void filtersBindInputsAndOverrideOptions() {
    Dataset<Row> comments = loadScript(Shop.serveComments(api), "input.post", "4");

    assertThat(collectRows(comments)).containsExactly("40|4");
    assertThat(collectRows(comments.where("post LIKE '4%'"))).containsExactly("40|4");
    assertThat(collectRows(comments.where("post = '1' OR post = '2'")))
        .containsExactly("10|1", "20|2", "21|2");
  }

  @Test
  void windowsReturnEachRowOnceInAnyTimeZone() {
    spark.conf().set("spark.sql.session.timeZone", "Asia/Tokyo");
    spark.conf().set("spark.sql.datetime.java8API.enabled", false);
    Dataset<Row> events =
        loadScript(Shop.serveEvents(api, Shop.createSixHourlyEvents(200)), "window", "7 days");

    assertThat(collectRows(events.where("at >= '2024-01-03' AND at < '2024-01-31'").select("id")))
        .isEqualTo(Shop.createIdRange(7, 119));
    assertThat(api.getRequests()).hasSize(4);
  }

  @Test
  void pushesAndReappliesFiltersOnQuotedColumnNames() {
    api.onPath(
        "/t",
        Response.ofJson(
            "[{\"owner\": {\"city\": \"Oslo\"}, \"k\": 1}, {\"owner\": {\"city\": \"Lund\"}, \"k\": 2}]"));
    Rsd script =
        Rsd.ofColumns("owner.city:string:owner/city")
            .withInfo("<attr name=\"pets:key (a`b)\" xs:type=\"int\" other:xPath=\"k\"/>")
            .withAttribute("URI", api.getUrl("/t"))
            .withAttribute("JSONPath", "$.");
    Dataset<Row> table =
        loadScript(script, "filter.owner.city", "city", "filter.pets:key (a`b)", "min:>=");

    assertThat(
            collectRows(table.where("`owner.city` IN ('Oslo', 'Lund') AND `pets:key (a``b)` >= 2")))
        .containsExactly("Lund|2");
    assertThat(api.getRequests())
        .extracting(request -> request.getParam("city") + request.getParam("min"))
        .containsExactlyInAnyOrder("Oslo2", "Lund2");
  }

  @Test
  void theUiCountsTheRequestsOfPlanningAndTasks() {
    assertThat(loadScript(servePagedRows(950)).collectAsList()).hasSize(950);

    var store = spark.sharedState().statusStore();
    var execution = store.executionsList().last();
    long id =
        execution.metrics().find(metric -> metric.name().equals("requests")).get().accumulatorId();
    await()
        .atMost(Duration.ofSeconds(40))
        .until(() -> store.execution(execution.executionId()).get().metricValues() != null);
    assertThat(Integer.parseInt(store.executionMetrics(execution.executionId()).apply(id)))
        .isBetween(10, api.getRequests().size());
  }

  @Test
  void secondActionReadsTheParentRowsAgain() {
    api.onPath("/parents", Response.ofJson(Rows.createNumbered(2)));
    api.onPath(
        "/parents/*", request -> Response.ofJson(Map.of("id", request.getPathSegments().get(1))));
    Dataset<Row> table =
        loadScript(
            Rsd.ofColumns("id:integer")
                .withAttribute("parents.URI", api.getUrl("/parents"))
                .withGetBlock(
"""
<api:call op="jsonproviderGet" in="parents" out="parent">
  <api:set attr="child.URI" value="[parents.URI]/[parent.id]"/>
  <api:push op="jsonproviderGet" in="child"/>
</api:call>
"""));
    assertThat(collectRows(table)).containsExactly("1", "2");
    api.onPath("/parents", Response.ofJson(Rows.createNumbered(3)));
    api.clearRequests();

    assertThat(collectRows(table)).containsExactly("1", "2", "3");
    assertThat(api.getRequests()).hasSize(4);
  }

  @Test
  void scansOfAQueryShareTheCurrentTime() {
    loadScript(
            Rsd.ofColumns("at")
                .withInput("n", "integer", "1")
                .withGetBlock(
                    "<api:set attr='row.at' value='[_input.n | filetimenow()]'/><api:push item='row'/>"))
        .createOrReplaceTempView("clock");

    assertThat(
            runSql(
                "SELECT at FROM clock UNION SELECT at FROM clock WHERE n IN (SELECT length(at) FROM clock WHERE n = 2)"
                    + " UNION SELECT (SELECT max(at) FROM clock WHERE n = 3)"))
        .hasSize(1);
  }
}
