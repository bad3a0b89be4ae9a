package io.github.sparkrsd.runtime.net.auth;

import static io.github.sparkrsd.testing.Response.ofJson;
import static io.github.sparkrsd.testing.Response.ofStatus;
import static io.github.sparkrsd.testing.Response.ofText;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sparkrsd.runtime.net.client.TestClient;
import io.github.sparkrsd.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class TokenFileTest {
  @AutoClose final TokenServer server = new TokenServer();
  final String url = server.api.getUrl("/t");
  @TempDir Path directory;

  @Test
  void theNewestTokensAreStoredPrivatelyBeforeTheyAreUsed() throws IOException {
    Path file = directory.resolve("new/tokens.json");
    server.api.onPath("/stored", request -> ofText(Files.readString(file)));

    assertThat(createJob(file).readBody(server.api.getUrl("/stored")))
        .contains("refresh-1", "access-1")
        .doesNotContain("hunter2");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
  }

  @Test
  void version1FileOverridesOption() throws IOException {
    Path file = copyFixture("tokens-v1.json");
    server.expectClient("nightly");
    server.api.onPath("/token", ofJson(Map.of("access_token", "new")));
    server.api.onPath("/t", request -> ofText(request.getHeader("Authorization")));

    assertThat(createJob(file).readBody(url)).isEqualTo("Bearer new");
    assertThat(server.getGrants()).containsExactly("stored-refresh-token");
    assertThat(file).content().contains("stored-refresh-token");
  }

  @Test
  void anAccessTokenInAFileOfVersion1NeedsNoGrant() throws IOException {
    server.expectClient("weekly");
    server.api.onPath("/t", request -> ofText(request.getHeader("Authorization")));
    // The file's purpose covers OAuthAccessTokenURL, whose port would differ in each run.
    TestClient job =
        server.createJob(
            "OAuthSettingsLocation",
            copyFixture("tokens-v1-unexpired.json").toString(),
            "Scope",
            "orders.read",
            "OAuthAccessTokenURL",
            "",
            "OAuthRefreshTokenURL",
            server.api.getUrl("/token"));

    assertThat(job.readBody(url)).isEqualTo("Bearer stored-access-token");
    assertThat(server.getGrants()).isEmpty();
  }

  @Test
  void usesTokensStoredByAnotherJob() throws IOException {
    Path file = directory.resolve("tokens.json");
    createJob(file).readBody(url);
    Files.writeString(file, Files.readString(file).replace("access-1", "theirs"));
    server.api.onPath(
        "/t",
        request ->
            request.getHeader("Authorization").equals("Bearer theirs")
                ? ofText("ok")
                : ofStatus(401));

    assertThat(createJob(file).readBody(url)).isEqualTo("ok");
    assertThat(server.getGrants()).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      [settings] x=1                   | not a token file
      {"data": []}                     | not a token file
      {"version": 2, "owner": "x"}     | format version 2
      {"version": 1, "owner": "x"}     | another OAuthClientId
      """)
  void rejectsOtherFilesWithoutModifyingThem(String content, String message) throws IOException {
    Path file = Files.writeString(directory.resolve("tokens.json"), content);
    assertThat(createJob(file).expectFailure(url))
        .hasMessageContainingAll(file.toString(), message);
    assertThat(file).hasContent(content);
    assertThat(server.getGrants()).isEmpty();
  }

  @Test
  void doesNotRefreshIfFileIsNotWritable() throws IOException {
    Path notADirectory =
        Files.createSymbolicLink(directory.resolve("link"), directory.resolve("missing"));
    assertThat(createJob(notADirectory.resolve("tokens.json")).expectFailure(url))
        .hasMessageContaining("cannot be written");
    assertThat(server.getGrants()).isEmpty();
  }

  @Test
  void renewsExpiredStoredToken() throws IOException {
    Path file = directory.resolve("tokens.json");
    createJob(file).readBody(url);
    Files.writeString(file, Files.readString(file).replace("access-1", "theirs"));
    server.revokeAccess();

    assertThat(createJob(file).readBody(url)).isEqualTo("access-2");
  }

  @Test
  void doesNotStoreMistypedRefreshToken() {
    Path file = directory.resolve("tokens.json");
    server
        .createJob("OAuthSettingsLocation", file.toString(), "OAuthRefreshToken", "typo")
        .expectFailure(url);

    assertThat(createJob(file).readBody(url)).isEqualTo("access-1");
  }

  @Test
  void refreshErrorNamesTheTokenFile() {
    Path file = directory.resolve("tokens.json");
    createJob(file).readBody(url);
    server.revokeAccess();
    server.api.onPath("/token", ofJson(Map.of("error", "invalid_grant")).withStatus(400));
    assertThat(createJob(file).expectFailure(url))
        .hasMessageContainingAll("invalid_grant", file.toString(), "delete that file");
  }

  private TestClient createJob(Path file) {
    return server.createJob("OAuthSettingsLocation", file.toString());
  }

  private Path copyFixture(String name) throws IOException {
    return Files.copy(
        Project.resolvePath("rsd-runtime/src/test/resources/auth/" + name),
        directory.resolve(name));
  }
}
