package io.github.sparkrsd.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sparkrsd.testing.Response;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WadlTest extends CliTestBase {
  private static final String WADL =
      """
      <application xmlns="http://wadl.dev.java.net/2009/02" xmlns:xs="http://www.w3.org/2001/XMLSchema">
        <grammars>%s</grammars><resources base="$API/v1/">%s</resources>%s
      </application>""";

  @Test
  void infersLookupColumnsFromIncludedGrammars() throws IOException {
    writeFile(
        "types.xsd",
        """
        <xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema">
          <xs:complexType name="Named"><xs:attribute name="id" type="xs:int"/></xs:complexType>
          <xs:simpleType name="Degrees"><xs:restriction base="xs:double"/></xs:simpleType>
          <xs:complexType name="Hit"><xs:complexContent><xs:extension base="Named"><xs:sequence>
            <xs:element name="address" type="xs:string"/>
            <xs:element name="kind" type="xs:string" maxOccurs="9"/>
            <xs:element name="lat"><xs:complexType><xs:simpleContent><xs:extension base="Degrees">
              <xs:attribute name="unit"/></xs:extension></xs:simpleContent></xs:complexType></xs:element>
            <xs:element name="near" type="Hit" minOccurs="0"/>
          </xs:sequence></xs:extension></xs:complexContent></xs:complexType>
        </xs:schema>""");
    writeFile(
        "main.xsd",
        """
        <xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema"><xs:include schemaLocation="types.xsd"/>
          <xs:element name="hit" type="Hit"/>
          <xs:element name="Found"><xs:complexType><xs:sequence>
            <xs:element name="status"/><xs:element ref="hit" maxOccurs="unbounded"/>
          </xs:sequence></xs:complexType></xs:element>
        </xs:schema>""");
    String resources =
        """
        <resource path="{land: [a-z]{2}}"><resource path="/find">
          <param name="key" style="query" default="hunter2"/><method href="#get"/><method name="POST"/>
        </resource></resource>""";
    String method =
        """
        <method id="get" name="GET">
          <request>
            <param name="address" style="query" required="true"/><param name="exact" style="query" default="true"/>
            <param name="v" style="query" fixed="[2]"/>
          </request>
          <response status="404"><representation mediaType="text/xml" element="hit"/></response>
          <response><representation mediaType="text/xml" element="Found"/></response>
        </method>""";
    api.onPath(
        "/v1/no/find",
        Response.ofXml(
            "<Found><hit id='7'><address>1 ELM</address><kind>a</kind><kind>b</kind><lat unit='d'>5.50</lat></hit></Found>"));

    runGenerate(
        "--wadl",
        writeFile("api.wadl", WADL.formatted("<include href='main.xsd'/>", resources, method)));

    assertThat(readTable("find", "input.land=no", "input.address=1 Elm & Oak", "input.api_key=k"))
        .containsExactly(
            "id,address_returned,kind,lat,lat.unit,near,land,address,exact",
            "7,1 ELM,\"[\"\"a\"\",\"\"b\"\"]\",5.5,d,,no,1 Elm & Oak,");
    assertThat(api.getRequests().get(0).getParams())
        .isEqualTo(Map.of("address", "1 Elm & Oak", "v", "[2]", "key", "k"));
    assertThat(getGeneratedFile("find")).content().doesNotContain("hunter2");
  }

  @Test
  void samplesResourceWithoutGrammar() throws IOException {
    String resources =
        """
        <resource path="users/{id}/posts"><method name="GET"/></resource>
        <resource path="logo"><method name="GET"><response><representation mediaType="image/png"/></response></method></resource>""";
    Path wadl = writeFile("api.wadl", WADL.formatted("", resources, ""));
    api.onPath("/v1/users/*/posts", Response.ofJson("[{\"id\": 9}]"));

    Result resultWithoutInput = runCli("generate", "--wadl", wadl, "--out", directory);
    assertThat(resultWithoutInput.status()).isEqualTo(1);
    assertThat(resultWithoutInput.out()).contains("-o input.id=VALUE", "image/png");

    runGenerate("--wadl", wadl, "-o", "input.id=1");
    assertThat(readTable("users_posts", "input.users_id=a/b"))
        .containsExactly("id,users_id", "9,a/b");
  }

  @Test
  void remoteWadlCannotIncludeLocalFile() throws IOException {
    String include = "<include href='" + writeFile("local.xsd", "<schema/>").toUri() + "'/>";
    api.onPath("/api.wadl", Response.ofXml(WADL.formatted(include, "", "")));

    assertThat(runCli("generate", "--wadl", api.getUrl("/api.wadl"), "--out", directory).err())
        .contains("is not an http or https URL");
  }

  @Test
  void reportsLineOfMalformedXml() throws IOException {
    assertThat(
            runCli(
                    "generate",
                    "--wadl",
                    writeFile("api.wadl", "<application>\n<a></application>"),
                    "--out",
                    directory)
                .err())
        .startsWith("error: api.wadl:2: ");
  }

  @Test
  void sampledRecordWithNestedListIsOneRow() throws IOException {
    api.onPath("/me", Response.ofJson("{\"id\": 7, \"roles\": [{\"r\": 1}, {\"r\": 2}]}"));
    runGenerate(
        "--wadl",
        writeFile(
            "me.wadl",
            "<application><resources base='$API'><resource path='me'><method name='GET'/></resource></resources></application>"));

    assertThat(readTable("me")).hasSize(2).startsWith("id,roles");
  }

  @Test
  void decodesWadlAndIncludedSchemaInDeclaredCharset() {
    String schema = "<xs:schema xmlns:xs='http://www.w3.org/2001/XMLSchema'>%s</xs:schema>";
    String resource =
        "<resource path='t'><method name='GET'><response><representation mediaType='text/xml' element='café'/></response></method></resource>";
    Map.of(
            "/api.wadl", WADL.formatted("<include href='main.xsd'/>", resource, ""),
            "/main.xsd", schema.formatted("<xs:include schemaLocation='types.xsd'/>"),
            "/types.xsd", schema.formatted("<xs:element name='café' type='xs:int'/>"))
        .forEach(
            (path, text) ->
                api.onPath(
                    path,
                    Response.ofBytes(
                        "text/xml; charset=ISO-8859-1",
                        text.replace("$API", api.getUrl()).getBytes(StandardCharsets.ISO_8859_1))));
    runGenerate("--wadl", api.getUrl("/api.wadl"), "--offline");
    assertThat(getGeneratedFile("t")).content(StandardCharsets.UTF_8).contains("name=\"café\"");
  }

  @Test
  void missingXsdFallsBackToSample() throws IOException {
    api.onPath(
        "/t",
        Response.ofBytes(
            "application/xml",
            "<ts><t><id>1</id></t><t><id>2</id></t></ts>".getBytes(StandardCharsets.UTF_8)));
    Path wadl =
        writeFile(
            "api.wadl",
            """
        <application xmlns="http://wadl.dev.java.net/2009/02">
          <grammars><include href="missing.xsd"/></grammars>
          <resources base="$API"><resource path="t"><method name="GET"><response>
            <representation mediaType="application/xml" element="ts"/>
          </response></method></resource></resources>
        </application>""");

    assertThat(runGenerate("--wadl", wadl)).contains("An XSD could not be loaded", "missing.xsd");
    assertThat(readTable("t")).containsExactly("id", "1", "2");
  }
}
