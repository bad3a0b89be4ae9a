package io.github.sparkrsd.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class WritesTest extends CliTestBase {
  private static final String SPECIFICATION =
      """
      openapi: 3.0.0
      info: {title: Pets, version: "1"}
      servers: [{url: "$API"}]
      paths:
        /shops/{shop}/pets:
          parameters: [{name: shop, in: path, required: true, schema: {type: string}}]
          get:
            parameters: [{name: q, in: query, required: true, schema: {type: string}}]
            responses:
              "200":
                description: Pets
                content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Pet"}}}}
          post:
            requestBody: {$ref: "#/components/requestBodies/Pet"}
            responses: {"201": {description: Created}}
        /shops/{shop}/pets/{petId}:
          parameters:
            - {name: shop, in: path, required: true, schema: {type: string}}
            - {name: petId, in: path, required: true, schema: {type: integer}}
          patch:
            requestBody: {$ref: "#/components/requestBodies/Pet"}
            responses: {"204": {description: Updated}}
          delete:
            parameters: [{name: reason, in: query, required: true, schema: {type: string}}]
            responses: {"204": {description: Deleted}}
      components:
        requestBodies:
          Pet: {content: {application/json: {schema: {$ref: "#/components/schemas/Pet"}}}}
        schemas:
          Pet:
            type: object
            properties:
              id: {type: integer, readOnly: true}
              name: {type: string}
              tags: {type: array, items: {type: string}}
              owner: {type: object, properties: {city: {type: string}}}
      """;

  @Test
  void generatesBlocksThatCheckListsAndPreviewShowsWithoutSending() throws IOException {
    assertThat(runGenerate("--openapi", writeFile("pets.yaml", SPECIFICATION), "--offline"))
        .contains("requires the parameter 'reason'");
    Path table = getGeneratedFile("shops_pets");
    assertThat(runCli("check", table).out()).contains("writes:  insert, update");
    Path rows =
        writeFile(
            "rows.jsonl",
            "{\"shop\":\"a b\",\"id\":7,\"name\":null,\"tags\":[\"x\"],\"owner.city\":\"Oslo\"}");
    Result insert = runCli("preview", table, "--operation", "insert", "--rows", rows);
    assertThat(insert.out())
        .as(insert.toString())
        .contains(
            "POST " + api.getUrl("/shops/a%20b/pets"),
            "{\"tags\":[\"x\"],\"owner\":{\"city\":\"Oslo\"}}",
            "1 row, 1 request.");
    assertThat(runCli("preview", table, "--operation", "update", "--rows", rows).out())
        .contains("PATCH " + api.getUrl("/shops/a%20b/pets/7"), "{\"name\":null,");
    assertThat(api.getRequests()).isEmpty();
  }

  @Test
  void checkExplainsAStubAndPreviewRejectsIt() throws IOException {
    Path table =
        writeFile(
            "pets.rsd",
            """
        <api:info><attr name="id" key="true"/></api:info><api:set attr="uri" value="$API/pets"/>
        <api:script method="GET"><api:push op="jsonproviderGet"/></api:script>
        <api:script method="DELETE"><api:call op="jsonproviderGet"><api:throw desc="Disabled."/><api:push/></api:call></api:script>
        """);
    Result check = runCli("check", table);
    assertThat(check.status()).isZero();
    assertThat(check.out()).contains("writes:  none", "no delete: pets.rsd:3:", "Disabled.");
    Result preview =
        runCli(
            "preview",
            table,
            "--operation",
            "delete",
            "--rows",
            writeFile("rows.json", "[{\"id\":1}]"));
    assertThat(preview.status()).isOne();
    assertThat(preview.err()).contains("Disabled.");
    assertThat(runCli("preview", table, "--operation", "delete").status()).isEqualTo(2);
    assertThat(api.getRequests()).isEmpty();
  }
}
