package io.github.sparkrsd.it.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sparkrsd.it.support.SparkTestBase;
import io.github.sparkrsd.testing.ChildProcess;
import io.github.sparkrsd.testing.MockApi;
import io.github.sparkrsd.testing.Project;
import io.github.sparkrsd.testing.Response;
import io.github.sparkrsd.testing.Rows;
import io.github.sparkrsd.testing.Rsd;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the example job with {@code --packages}, for a user whose home holds only the connector. */
@Tag(SparkTestBase.SMOKE)
class PackagesIT {
  private static final String VERSION = System.getProperty("rsd.version");

  @AutoClose private final MockApi api = new MockApi();
  @TempDir private Path home;

  @Test
  void resolvesFromTheLocalMavenRepositoryAlone() throws IOException {
    installArtifacts();
    api.onPath("/rows", Response.ofJson(Rows.createNumbered(2)));
    Rsd.ofColumns("id:integer", "name")
        .withAttribute("URI", api.getUrl("/rows"))
        .withAttribute("JSONPath", "$.")
        .writeTo(home.resolve("rows.rsd"));
    ProcessBuilder submit =
        SparkHome.buildSubmitCommand(
            home,
            "--master=local[1]",
            "--conf=spark.ui.enabled=false",
            "--packages=io.github.sparkrsd:spark-rsd:" + VERSION,
            "--class=" + SparkHome.JOB_CLASS,
            SparkHome.getJobJar().toString(),
            "rows.rsd",
            "output",
            "--format=csv");
    // Spark uses this URL instead of Maven Central and Spark Packages.
    submit.environment().put("DEFAULT_ARTIFACT_REPOSITORY", api.getUrl("/empty-repository"));

    ChildProcess.runToCompletion(submit);

    assertThat(PartFiles.readLines(home.resolve("output")))
        .containsExactly("id,name", "1,row 1", "2,row 2");
  }

  /** Copies the files as {@code mvn install} does, without modifying the real repository. */
  private void installArtifacts() throws IOException {
    Path directory = home.resolve(".m2/repository/io/github/sparkrsd/spark-rsd/" + VERSION);
    Files.createDirectories(directory);
    for (String type : new String[] {".jar", ".pom"}) {
      Files.copy(
          Project.getConnectorJar().resolveSibling("spark-rsd" + type),
          directory.resolve("spark-rsd-" + VERSION + type));
    }
  }
}
