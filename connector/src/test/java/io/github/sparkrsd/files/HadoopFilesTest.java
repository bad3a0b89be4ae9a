package io.github.sparkrsd.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HadoopFilesTest {
  @TempDir Path directory;

  private final HadoopFiles files = createFilesWithoutChecksums();

  private static HadoopFiles createFilesWithoutChecksums() {
    Configuration configuration = new Configuration();
    configuration.set("fs.file.impl", RawLocalFileSystem.class.getName());
    configuration.setBoolean("fs.file.impl.disable.cache", true);
    return new HadoopFiles(configuration);
  }

  @Test
  void listsSubdirectoriesAndRejectsALinkCycle(@TempDir Path root) throws IOException {
    for (String name : List.of("a", "x/b", "x/y/c", "x/_SUCCESS", "_temporary/d", ".git/e")) {
      assertThat(files.createFile(root + "/" + name, new byte[1])).isTrue();
    }

    for (String path : List.of(root.toString(), root + "/*")) {
      assertThat(files.listFiles(path))
          .map(file -> file.path().substring(file.path().indexOf(root + "/")))
          .containsExactly(root + "/a", root + "/x/b", root + "/x/y/c");
    }
    assertThat(files.listChildren(root.toString())).isEqualTo(files.listFiles(root + "/a"));
    assertThat(files.listChildren(root + "/missing")).isEmpty();

    Files.createSymbolicLink(root.resolve("x/cycle"), root);
    assertThatThrownBy(() -> files.listFiles(root.toString())).hasMessageContaining("cycle");
  }

  @Test
  void createNeverOverwrites() throws IOException {
    Path file = directory.resolve("new/a.rsd");

    assertThat(files.createFile(file.toString(), "first".getBytes(UTF_8))).isTrue();
    assertThat(files.createFile(file.toString(), "second".getBytes(UTF_8))).isFalse();
    assertThat(file).hasContent("first");
  }

  @Test
  void recoversAReplacementInterruptedByACrash() throws IOException {
    Path file = directory.resolve("tokens");
    Files.writeString(directory.resolve("tokens.new"), "rotated");

    try (InputStream in = files.openFile(file.toString())) {
      assertThat(in).hasContent("rotated");
    }

    files.replacePrivateFile(file.toString(), "newest".getBytes(UTF_8));
    assertThat(directory.toFile().list()).containsExactly("tokens");
    assertThat(file).hasContent("newest");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
  }
}
