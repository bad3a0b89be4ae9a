package io.github.sparkrsd.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sparkrsd.testing.Project;
import io.github.sparkrsd.testing.Response;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

/** Files that release 0.1.0 generated must remain readable. $API replaces their base URL. */
class StoredFilesTest extends CliTestBase {
  @Test
  void readsFileGeneratedFromSample() throws IOException {
    copyFixture("sample", "visits");
    api.onPath(
        "/visits",
        request ->
            Response.ofJson(
                request.getParam("after") == null
                    ? "{\"data\": [{\"id\": 1, \"at\": {\"day\": \"2024-03-01\"}}], \"next\": \"?after=1\"}"
                    : "{\"data\": [{\"id\": 2}]}"));

    assertThat(readTable("visits", "uri=" + api.getUrl("/visits?key=abc")))
        .containsExactly("id,at.day", "1,2024-03-01", "2,");
    assertThat(api.getRequests().get(0).getParam("key")).isEqualTo("abc");
  }

  @Test
  void rejectsSampleFileGeneratedFromAnotherUrl() throws IOException {
    copyFixture("sample", "data");
    api.onPath("/other", Response.ofJson("{\"data\": [{\"id\": 1}]}"));

    assertThat(
            runCli("preview", directory.resolve("out"), "-o", "uri=" + api.getUrl("/other")).err())
        .contains("generated from a different URI");
  }

  @Test
  void readsFileGeneratedFromOData() throws IOException {
    copyFixture("odata", "Goods");
    api.onPath("/svc/Goods", Response.ofJson("{\"value\": [{\"id\": 4, \"price\": 1.5}]}"));

    assertThat(readTable("Goods")).containsExactly("id,price", "4,1.50");
  }

  @Test
  void readsFileGeneratedFromWadl() throws IOException {
    copyFixture("wadl", "geocode");
    api.onPath(
        "/geocode",
        request ->
            Response.ofXml(
                "<places><place><city>%s</city><latitude>45.76</latitude><longitude>4.84</longitude></place></places>"
                    .formatted(request.getParam("address"))));

    assertThat(readTable("geocode", "input.address=Lyon"))
        .containsExactly("city,latitude,longitude,address", "Lyon,45.76,4.84,Lyon");
  }

  @Test
  void readsFileGeneratedFromOpenApi() throws IOException {
    copyFixture("openapi", "pets");
    api.onPath(
        "/owners/7/pets",
        request ->
            Response.ofJson(request.getIntParam("page", 0) == 1 ? "[{\"name\": \"Rex\"}]" : "[]"));

    assertThat(readTable("pets", "input.owner=7", "input.X-Api-Key=abc"))
        .containsExactly("name,owner", "Rex,7");
    assertThat(api.getRequests()).allMatch(request -> "abc".equals(request.getHeader("X-Api-Key")));
  }

  private void copyFixture(String fixture, String table) throws IOException {
    Files.createDirectories(getGeneratedFile(table).getParent());
    writeFile(
        "out/" + table + ".rsd",
        Files.readString(
            Project.resolvePath("cli/src/test/resources/generated-0.1.0/" + fixture + ".rsd")));
  }
}
