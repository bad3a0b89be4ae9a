package io.github.sparkrsd.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sparkrsd.testing.MockApi;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs commands in this process, against a mock API. */
@Timeout(60)
abstract class CliTestBase {
  record Result(int status, String out, String err) {}

  @AutoClose final MockApi api = new MockApi();
  @TempDir Path directory;

  static Result runCli(Object... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status =
        Main.executeCommand(
            new PrintWriter(out),
            new PrintWriter(err),
            Stream.of(args).map(String::valueOf).toArray(String[]::new));
    return new Result(status, out.toString(), err.toString());
  }

  Path writeFile(String name, String content) throws IOException {
    return Files.writeString(directory.resolve(name), content.replace("$API", api.getUrl()));
  }

  /** Generates into {@code out} and returns the standard output. */
  String runGenerate(Object... source) {
    Result result =
        runCli(
            Stream.concat(
                    Stream.of("generate", "--out", directory.resolve("out")), Stream.of(source))
                .toArray());
    assertThat(result.status()).as(result.toString()).isZero();
    return result.out();
  }

  Path getGeneratedFile(String table) {
    return directory.resolve("out/" + table + ".rsd");
  }

  /** A generated table as lines of CSV, the header first. */
  List<String> readTable(String table, String... options) {
    Stream<Object> command = Stream.of("preview", getGeneratedFile(table), "-n", 1000, "-f", "csv");
    Result result =
        runCli(Stream.concat(command, Stream.of(options).map(option -> "-o=" + option)).toArray());
    assertThat(result.status()).as(result.toString()).isZero();
    return result.out().lines().toList();
  }
}
