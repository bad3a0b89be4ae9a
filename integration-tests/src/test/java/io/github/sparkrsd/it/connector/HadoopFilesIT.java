package io.github.sparkrsd.it.connector;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sparkrsd.it.support.SparkTestBase;
import io.github.sparkrsd.testing.Rsd;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads through a Hadoop file system that exists only in the session's settings. */
class HadoopFilesIT extends SparkTestBase {
  @BeforeEach
  void mountFileSystem() throws IOException {
    spark.conf().set("fs.viewfs.impl.disable.cache", true);
    spark.conf().set("fs.viewfs.mounttable.lake.link./files", directory.toUri().toString());
    Files.createDirectory(directory.resolve("data"));
    for (String name : List.of("1", "2", "_3")) {
      Files.writeString(
          directory.resolve("data/" + name + ".json"), "[{\"id\": \"" + name + "\"}]");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"data", "data/*.json"})
  void readsScriptsAndDataThroughHadoop(String data) {
    Rsd.ofColumns("id")
        .withAttribute("URI", "viewfs://lake/files/" + data)
        .withAttribute("JSONPath", "$.")
        .writeTo(directory.resolve("t.rsd"));

    assertThat(collectRows(createReader().load("viewfs://lake/files/t.rsd")))
        .containsExactly("1", "2");
  }

  @Test
  void pathsWithoutSchemeFallBackToLocalDisk() {
    spark.conf().set("fs.defaultFS", "viewfs://lake/");
    Rsd script =
        Rsd.ofColumns("id")
            .withAttribute("URI", "/files/data/1.json")
            .withAttribute("JSONPath", "$.");

    assertThat(collectRows(loadScript(script))).containsExactly("1");
  }
}
