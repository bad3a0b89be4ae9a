package io.github.sparkrsd.runtime.common.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalFilesTest {
  private final LocalFiles files = new LocalFiles();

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
  void listsFilesDirectoriesAndGlobs(@TempDir Path directory) throws IOException {
    for (String name :
        List.of("a b/2.json", "a b/1.json", "a b/_SUCCESS", "a b/.hidden", "c/[x].csv")) {
      assertThat(files.createFile(directory + "/" + name, new byte[1])).isTrue();
    }
    Function<List<FileAccess.FileInfo>, List<String>> names =
        found ->
            found.stream()
                .map(file -> directory.relativize(Path.of(file.path())).toString())
                .toList();
    assertThat(names.apply(files.listFiles(directory.resolve("a b").toUri().toString())))
        .containsExactly("a b/1.json", "a b/2.json");
    assertThat(names.apply(files.listFiles(directory + "/*/*.{csv,txt}")))
        .containsExactly("c/[x].csv");
    assertThat(names.apply(files.listFiles(directory + "/c/[x].csv"))).containsExactly("c/[x].csv");
    assertThat(files.listFiles(directory + "/none")).isEmpty();
  }

  @Test
  void createsOnceAndReplacesPrivately(@TempDir Path directory) throws IOException {
    Path file = directory.resolve("new/file");
    assertThat(files.createFile(file.toString(), new byte[] {'a'})).isTrue();
    assertThat(files.createFile(file.toString(), new byte[] {'b'})).isFalse();
    assertThat(file).hasContent("a");
    files.replacePrivateFile(file.toString(), new byte[] {'c'});
    assertThat(file).hasContent("c");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
  }
}
