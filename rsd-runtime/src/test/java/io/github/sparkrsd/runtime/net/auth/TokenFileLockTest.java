package io.github.sparkrsd.runtime.net.auth;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sparkrsd.runtime.common.io.FileAccess;
import io.github.sparkrsd.runtime.common.io.LocalFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class TokenFileLockTest {
  private static final int INCREMENT_COUNT = 10;

  @AutoClose("shutdownNow")
  final ExecutorService executor = Executors.newFixedThreadPool(3);

  @TempDir Path directory;

  /** The second process of {@link #excludesAnotherProcess}. */
  static final class Incrementer {
    private Incrementer() {}

    public static void main(String[] arguments) throws IOException {
      incrementRepeatedly(new LocalFiles(), Path.of(arguments[0]));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void excludesOtherThreads(boolean remote) throws Exception {
    Path file = Files.writeString(directory.resolve("counter"), "0");
    Callable<Path> task =
        () -> incrementRepeatedly(remote ? createRemoteFiles() : new LocalFiles(), file);
    for (Future<Path> result : executor.invokeAll(Collections.nCopies(3, task))) {
      result.get();
    }
    assertThat(file).hasContent(String.valueOf(3 * INCREMENT_COUNT));
  }

  @Test
  void excludesAnotherProcess() throws Exception {
    Path file = Files.writeString(directory.resolve("counter"), "0");
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                Incrementer.class.getName(),
                file.toString())
            .redirectErrorStream(true)
            .redirectOutput(directory.resolve("output").toFile())
            .start();
    int expectedCount = INCREMENT_COUNT;
    try {
      for (; process.isAlive(); expectedCount += INCREMENT_COUNT) {
        incrementRepeatedly(new LocalFiles(), file);
        Thread.sleep(50);
      }
    } finally {
      process.destroy();
    }
    assertThat(process.exitValue()).as(Files.readString(directory.resolve("output"))).isZero();
    assertThat(file).hasContent(String.valueOf(expectedCount));
  }

  @Test
  void takesOverAnExpiredLease() throws IOException {
    Files.createFile(Files.createDirectory(directory.resolve("tokens.lock")).resolve("8"));
    TokenFileLock lock =
        new TokenFileLock(
            createRemoteFiles(), directory.resolve("tokens").toString(), Duration.ofMillis(200));

    assertThat(lock.runLocked(() -> Files.exists(directory.resolve("tokens.lock/10")))).isTrue();
    assertThat(directory.resolve("tokens.lock/11")).exists();
  }

  private static Path incrementRepeatedly(FileAccess files, Path file) throws IOException {
    for (int i = 0; i < INCREMENT_COUNT; i++) {
      new TokenFileLock(files, file.toString(), Duration.ofMinutes(1))
          .runLocked(() -> incrementCounter(file));
    }
    return file;
  }

  private static Path incrementCounter(Path file) {
    try {
      int count = Integer.parseInt(Files.readString(file));
      LockSupport.parkNanos(5_000_000);
      return Files.writeString(file, String.valueOf(count + 1));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Local disk that lists its paths with a scheme, as Hadoop does. */
  private static FileAccess createRemoteFiles() {
    LocalFiles local = new LocalFiles();
    return (FileAccess)
        Proxy.newProxyInstance(
            FileAccess.class.getClassLoader(),
            new Class<?>[] {FileAccess.class},
            (proxy, method, arguments) ->
                method.getName().equals("listFiles")
                    ? addScheme(local.listFiles((String) arguments[0]))
                    : method.invoke(local, arguments));
  }

  private static List<FileAccess.FileInfo> addScheme(List<FileAccess.FileInfo> files) {
    return files.stream()
        .map(file -> new FileAccess.FileInfo("hdfs:" + file.path(), file.size()))
        .toList();
  }
}
