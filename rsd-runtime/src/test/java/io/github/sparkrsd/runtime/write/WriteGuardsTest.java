package io.github.sparkrsd.runtime.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sparkrsd.runtime.language.script.Script;
import io.github.sparkrsd.runtime.language.script.ScriptSource;
import io.github.sparkrsd.runtime.language.script.parse.ScriptParser;
import io.github.sparkrsd.runtime.write.RowResult.Status;
import io.github.sparkrsd.testing.Response;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Scripts and responses for which a write must not report a false success or alter a value. */
class WriteGuardsTest extends WriteTestBase {
  private static final String DELETE_METHOD = "<api:set attr='method' value='DELETE'/>";

  @Test
  void aBatchOfOneRowHasPerRowErrors() {
    api.onPath("/pets", Response.ofJson("{\"pets\":[{\"error\":\"taken\"}]}"));
    String block = createBlock("POST", POST + "<api:set attr='data' value='[_rows.json]'/>" + PUSH);
    assertThat(writeRow(createPlan(block, "name", "BatchSize=2"), "Rex").status())
        .isEqualTo(Status.REJECTED);
  }

  @Test
  void aRedirectToALoginPageIsUnknown() {
    api.onPath("/pets/7", Response.ofStatus(302).withHeader("Location", "/login"));
    api.onPath("/login", Response.ofText("<!DOCTYPE html><html><body>Sign in</body></html>"));
    String block =
        createBlock("DELETE", DELETE_METHOD + ITEM_URI + "<api:call op='jsonproviderGet'/>");
    RowResult result = writeRow(createPlan(block, "id", "operation=delete"), 7);
    assertThat(result.status()).isEqualTo(Status.UNKNOWN);
    assertThat(result.error()).contains("HTML page");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "<api:validate attr='_input.id' desc='Required.'/>",
        "<api:set attr='lookup.key' value='[_input.id]'/>"
            + "<api:set attr='uri' value='[uri]/[found.id | allownull()]'/>"
      })
  void aDeleteWithoutAnIdentifierIsNotSent(String statements) {
    String block = createBlock("DELETE", DELETE_METHOD + statements + PUSH);
    assertThat(writeRow(createPlan(block, "id", "operation=delete"), 7).error())
        .contains("whole collection");
    assertThat(api.getRequests()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "<api:set attr='uri' value='[uri]?id=[_input.id | base64encode]'/>",
        "<api:set attr='uri' value='[uri]?id=[_input.id | md5hash]'/>",
        "<api:set attr='uri' value='[uri]?id=[_input.id | add(1)]'/>",
        "<api:set attr='uri' value='[uri]?id=[_input.id | raw()]'/>",
        "<api:set attr='uri' value='[uri]?id=[_input.id | urlencode]'/>",
        "<api:set attr='uri' value='[uri]?id={id}'/>",
        "<api:set attr='uri' value='[uri]?id={id}'/><api:set attr='uri' value=\"[uri | replace('{id}', [_input.id])]\"/>",
        "<api:set attr='paramname#' value='id'/><api:set attr='paramvalue#' value='[_input.id]'/>",
        "<api:set attr='header:name#' value='Id'/><api:set attr='header:value#' value='[_input.id]'/>",
        "<api:set attr='data' value='[_rows.json]'/>"
      })
  void aDeleteMayHaveItsKeyInAnyPartOfTheRequest(String statements) {
    api.onPath("/pets", Response.ofStatus(204));
    String block = createBlock("DELETE", DELETE_METHOD + statements + PUSH);
    RowResult result = writeRow(createPlan(block, "id", "operation=delete"), 7);
    assertThat(result.status()).as(result.toString()).isEqualTo(Status.WRITTEN);
  }

  @ParameterizedTest
  @ValueSource(strings = {"m=[_input.method]", "m=[_input.[_query.selectcolumns]]"})
  void rejectsAColumnThatARequestInputOverwrites(String body) {
    Script table = parseAccounts("<api:set attr='data' value='" + body + "'/>");
    assertThatThrownBy(() -> createPlan(table, "method")).hasMessageContaining("sets 'method'");
  }

  @Test
  void rowJsonKeepsColumnsNamedLikeRequestInputsAndResultsMaskAnEchoedSecret() {
    api.onPath("/accounts", request -> Response.ofJson(request.body()));
    WritePlan plan = createPlan(parseAccounts(ROW_BODY), "method,uri,password");
    RowResult result = writeRow(plan, "card", "urn:1", "s3cr3t");
    assertThat(plan.formatResult(List.of("card", "urn:1", "s3cr3t"), result))
        .endsWith("\"output\":{\"method\":\"card\",\"uri\":\"urn:1\",\"password\":\"***\"}}");
  }

  @Test
  void aLineFeedIsEscapedInAnXmlAttribute() {
    api.onPath("/pets", Response.ofStatus(201));
    String body = "<api:set attr='data'><![CDATA[<pet name='[_input.name]'/>]]></api:set>";
    writeRow(createPlan(createBlock("POST", POST + body + PUSH), "name"), "a\nb");
    assertThat(listRequests()).containsExactly("POST /pets <pet name='a&#10;b'/>");
  }

  private RowResult writeCsvRow(String template, String name) {
    api.onPath("/pets", Response.ofStatus(201));
    String body =
        "<api:set attr='ContentType' value='text/csv'/><api:set attr='data' value='%s'/>"
            .formatted(template);
    return writeRow(createPlan(createBlock("POST", POST + body + PUSH), "name"), name);
  }

  @Test
  void aValueStaysInOneCsvField() {
    writeCsvRow("1,[_input.name],\"x [_input.name]\"", "a,\"b");
    assertThat(listRequests()).containsExactly("POST /pets 1,\"a,\"\"b\",\"x a,\"\"b\"");
  }

  @Test
  void aSeparatorInPartOfAnUnquotedCsvFieldIsRejected() {
    assertThat(writeCsvRow("1,x [_input.name]", "a,b").error()).contains("double quotes");
    assertThat(api.getRequests()).isEmpty();
  }

  @Test
  void aCarriageReturnIsEscapedInXml() {
    api.onPath("/pets", Response.ofStatus(201));
    String body = "<api:set attr='data'><![CDATA[<name>[_input.name]</name>]]></api:set>";
    writeRow(createPlan(createBlock("POST", POST + body + PUSH), "name"), "a\r\nb");
    assertThat(listRequests()).containsExactly("POST /pets <name>a&#13;\nb</name>");
  }

  @Test
  void aPercentSignInRowJsonIsEscapedInAForm() {
    api.onPath("/pets", Response.ofStatus(201));
    String block = POST + "<api:set attr='data' value='payload=[_row.json]'/>" + PUSH;
    writeRow(createPlan(createBlock("POST", block), "name"), "a%20b");
    assertThat(listRequests())
        .containsExactly("POST /pets payload=%7B%22name%22%3A%22a%2520b%22%7D");
  }

  @Test
  void anAggregateColumnMayBeJsonXmlOrAListInABlockThatBuildsItsBody() {
    api.onPath("/pets", Response.ofStatus(201));
    writeAggregate("<api:set attr='data'>{\"e\":[_input.extra]}</api:set>", "[1,2]");
    writeAggregate("<api:set attr='data'>{\"e\":[_input.extra]}</api:set>", "1,\"x\":2");
    writeAggregate("<api:set attr='data'><![CDATA[<e>[_input.extra]</e>]]></api:set>", "<a/>");
    writeAggregate(
        """
        <api:set attr="data" value="v=1"/>
        <api:enum list="[_input.extra]" separator=","><api:set attr="_input.data" value="[_input.data]&e=[_value]"/></api:enum>""",
        "a&b,c");
    assertThat(listRequests())
        .containsExactly(
            "POST /pets {\"e\":[1,2]}",
            "POST /pets {\"e\":\"1,\\\"x\\\":2\"}",
            "POST /pets <e><a/></e>",
            "POST /pets v=1&e=a%26b&e=c");
  }

  @Test
  void aMissingValueIsReportedInTermsOfTheRow() {
    String block = POST + "<api:set attr='data' value='c=[_input.city]'/>" + PUSH;
    assertThat(writeRow(createPlan(createBlock("POST", block), "name"), "Rex").error())
        .contains("'_input.city' is not set. The row has no value");
  }

  private void writeAggregate(String statements, String value) {
    writeRow(createPlan(createBlock("POST", POST + statements + PUSH), "extra"), value);
  }

  private Script parseAccounts(String bodyStatement) {
    return ScriptParser.parseScript(
        ScriptSource.of(
            "accounts.rsd",
            "<api:info><attr name='method'/><attr name='uri'/><attr name='password'/></api:info>"
                + "<api:set attr='uri' value='"
                + api.getUrl()
                + "'/><api:set attr='uri' value='[uri]/accounts'/><api:set attr='JSONPath' value='$.'/>"
                + createBlock("POST", POST + bodyStatement + PUSH)));
  }
}
