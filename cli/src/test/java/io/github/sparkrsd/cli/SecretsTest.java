package io.github.sparkrsd.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sparkrsd.testing.Response;
import io.github.sparkrsd.testing.Rsd;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class SecretsTest extends CliTestBase {
  private static final String SECRET = "S3CRETa1b2c3-7788";

  private String createReference(String value) throws IOException {
    return "{{file:" + writeFile("secret.txt", value + "\n") + "}}";
  }

  @Test
  void referenceIsSentAndItsEchoIsRedacted() throws IOException {
    api.onPath(
        "/t", request -> Response.ofText(request.getHeader("X-Key") + " is not a valid key"));
    Path script =
        writeFile(
            "t.rsd",
            Rsd.ofColumns("id:integer").withAttribute("URI", api.getUrl() + "/t").toText());

    Result result =
        runCli("preview", script, "-o", "CustomHeaders=X-Key: " + createReference(SECRET));

    assertThat(api.getRequests().get(0).getHeader("X-Key")).isEqualTo(SECRET);
    assertThat(result.err()).contains("malformed");
    assertThat(result.toString()).doesNotContain("S3CRET");
  }

  @Test
  void credentialProvidersRequireSpark() {
    assertThat(runCli("preview", "t.rsd", "-o", "Password={{credential:shop}}").err())
        .contains("{{credential:shop}}", "only in Spark");
  }

  @Test
  void resolvedValueIsNotWrittenToAGeneratedFile() throws IOException {
    api.onPath("/t", request -> Response.ofJson("[{\"id\": 1}]"));

    Result result =
        runCli(
            "generate",
            "--uri",
            api.getUrl() + "/t",
            "--out",
            directory.resolve("out"),
            "-o",
            "ContentType=" + createReference("text/" + SECRET));

    assertThat(result.err()).contains("secret reference in option ContentType");
    assertThat(directory.resolve("out")).doesNotExist();
  }

  @Test
  void sourceLineIsRedactedBeforeItIsTruncated() throws IOException {
    String line =
        "<api:cal value=\"https://shop.example/v6/S3CRETab12/" + "x/".repeat(100) + "\"/>";
    String userInfoLine = "<api:cal x=\"" + "x ".repeat(84) + "https://me:S3CRET-password@h\"/>";

    assertThat(SourceLine.of(writeFile("a.rsd", line), 1).orElseThrow())
        .contains("/v6/***/x")
        .endsWith("...");
    assertThat(SourceLine.of(writeFile("b.rsd", userInfoLine), 1).orElseThrow())
        .doesNotContain("S3CRET");
  }
}
