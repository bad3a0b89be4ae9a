package io.github.sparkrsd.runtime.execution.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sparkrsd.testing.MockApi;
import io.github.sparkrsd.testing.Request;
import io.github.sparkrsd.testing.Response;
import io.github.sparkrsd.testing.Rsd;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Credentials go only to origins that the script or an option names. */
class CredentialOriginsTest {
  private static final String[] OPTION_SECRETS = {"option-token", "option-header", "option-param"};
  private static final String SCRIPT_SECRET = "script-header";
  private static final String CHILD_CALL =
      """
      <api:call op="jsonproviderGet" out="parent">
        <api:set attr="URI" value="[parent.link]"/><api:push op="jsonproviderGet"/>
      </api:call>""";

  @AutoClose final MockApi api = new MockApi();
  @AutoClose final MockApi otherApi = new MockApi();

  private static void serveLink(MockApi server, String path, String link) {
    server.onPath(path, Response.ofJson(List.of(Map.of("id", 1, "link", link))));
  }

  private static void serveLastPage(MockApi server) {
    server.onPath("/last", Response.ofJson("[{\"id\":2}]"));
  }

  private static Rsd createScript(String uri) {
    return Rsd.ofColumns("id", "link")
        .withAttribute("URI", uri)
        .withAttribute("Header:Name#", "X-Script")
        .withAttribute("Header:Value#", SCRIPT_SECRET);
  }

  private static Rsd createPagedScript(String firstUri) {
    return createScript("[rows@next | def('" + firstUri + "')]")
        .withAttribute("ElementMapPath#", "link")
        .withAttribute("ElementMapName#", "rows@next");
  }

  private static ScanFixture createRead(Rsd script) {
    return new ScanFixture(script)
        .withOption("OAuthAccessToken", "option-token")
        .withOption("CustomHeaders", "X-Key: option-header")
        .withOption("CustomUrlParams", "key=option-param");
  }

  private static String describeLastRequest(MockApi server) {
    return describeRequest(server.getRequests().get(server.getRequests().size() - 1));
  }

  private static String describeRequest(Request request) {
    return request.uri() + " " + Map.copyOf(request.headers());
  }

  @Test
  void optionSecretInAScriptHeaderIsWithheldFromAnUnnamedOrigin() {
    serveLink(api, "/first", otherApi.getUrl("/last"));
    serveLastPage(otherApi);
    Rsd script =
        createScript(api.getUrl("/first"))
            .withAttribute("Header:Name#", "X-Shop")
            .withAttribute("Header:Value#", "Key [_connection.ApiKey]")
            .withGetBlock(CHILD_CALL);

    assertThat(createRead(script).withOption("ApiKey", "option-key-7").readRows()).hasSize(1);

    assertThat(describeLastRequest(api)).contains("option-key-7");
    assertThat(describeLastRequest(otherApi))
        .contains(SCRIPT_SECRET)
        .doesNotContain("option-key-7");
  }

  @Test
  void optionSecretInAParameterIsNotSentToAnUnnamedOrigin() {
    serveLink(api, "/first", otherApi.getUrl("/last"));
    Rsd script =
        createPagedScript(api.getUrl("/first"))
            .withAttribute("ParamName#", "k")
            .withAttribute("ParamValue#", "[_connection.ApiKey]");

    assertThatThrownBy(createRead(script).withOption("ApiKey", "option-key-7")::readRows)
        .hasMessageContaining("trustedOrigins")
        .hasMessageNotContaining("option-key-7");
    assertThat(otherApi.getRequests()).isEmpty();
  }

  @Test
  void rowsNextToAnotherOriginSendsNoCredentialsOrHeaders() {
    serveLink(api, "/first", otherApi.getUrl("/last"));
    serveLastPage(otherApi);

    assertThat(createRead(createPagedScript(api.getUrl("/first"))).readRows()).hasSize(2);

    assertThat(describeLastRequest(api)).contains(OPTION_SECRETS).contains(SCRIPT_SECRET);
    assertThat(describeLastRequest(otherApi)).doesNotContain(OPTION_SECRETS);
    assertThat(describeLastRequest(otherApi)).doesNotContain(SCRIPT_SECRET);
  }

  @Test
  void rowsNextToAnotherOriginSendsNoBody() {
    serveLink(api, "/first", otherApi.getUrl("/last"));
    Rsd script =
        createPagedScript(api.getUrl("/first"))
            .withAttribute("Method", "POST")
            .withAttribute("Data", "a=1");

    assertThatThrownBy(createRead(script)::readRows).hasMessageContaining("trustedOrigins");
    assertThat(otherApi.getRequests()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"trustedOrigins", "DownloadUrl"})
  void anOptionNamesAnotherOrigin(String option) {
    serveLink(api, "/first", otherApi.getUrl("/last"));
    serveLastPage(otherApi);

    createRead(createPagedScript(api.getUrl("/first")))
        .withOption(option, otherApi.getUrl())
        .readRows();

    assertThat(describeLastRequest(otherApi)).contains(OPTION_SECRETS).contains(SCRIPT_SECRET);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anOriginBuiltFromAnOptionStaysNamed(boolean usesRowsNext) {
    serveLink(api, "/first", api.getUrl("/last"));
    serveLastPage(api);
    String uri = "http://[_connection.Host]/first";
    Rsd script = usesRowsNext ? createPagedScript(uri) : createScript(uri).withGetBlock(CHILD_CALL);

    createRead(script).withOption("Host", api.getUrl().substring("http://".length())).readRows();

    assertThat(describeLastRequest(api)).contains("/last", SCRIPT_SECRET).contains(OPTION_SECRETS);
  }

  @Test
  void aParentLinkAndItsNextLinkGetOnlyTheScriptHeaders() {
    serveLink(api, "/first", otherApi.getUrl("/child"));
    otherApi.onPath(
        "/child", Response.ofJson("[{\"id\":1}]").withHeader("Link", "</last>; rel=next"));
    serveLastPage(otherApi);
    Rsd script =
        createScript(api.getUrl("/first"))
            .withAttribute("EnablePaging", "true")
            .withAttribute("pageurlpath", "header:Link")
            .withGetBlock(CHILD_CALL);

    assertThat(createRead(script).readRows()).hasSize(2);

    assertThat(otherApi.getRequests())
        .hasSize(2)
        .allSatisfy(
            request ->
                assertThat(describeRequest(request))
                    .contains(SCRIPT_SECRET)
                    .doesNotContain(OPTION_SECRETS));
  }

  @Test
  void rowsNextKeepsTheHeadersOfAnOriginThatALoginReturned() {
    serveLink(api, "/login", otherApi.getUrl("/first"));
    serveLink(otherApi, "/first", otherApi.getUrl("/last"));
    serveLastPage(otherApi);
    Rsd script =
        createScript(api.getUrl("/login"))
            .withGetBlock(
                """
                <api:call op="jsonproviderGet"><api:set attr="login.link" value="[link]"/></api:call>
                <api:set attr="URI" value="[rows@next | def([login.link])]"/>
                <api:call op="jsonproviderGet">
                  <api:set attr="rows@next" value="[link | allownull]"/><api:push/>
                </api:call>""");

    createRead(script).readRows();

    assertThat(describeLastRequest(otherApi))
        .contains("/last", SCRIPT_SECRET)
        .doesNotContain(OPTION_SECRETS);
  }

  @Test
  void anOriginFromAFilterGetsNoOptionCredentials() {
    serveLastPage(otherApi);

    createRead(createScript("[_input.target]"))
        .withFilter("target", otherApi.getUrl("/last"))
        .readRows();

    assertThat(describeLastRequest(otherApi)).doesNotContain(OPTION_SECRETS);
  }
}
