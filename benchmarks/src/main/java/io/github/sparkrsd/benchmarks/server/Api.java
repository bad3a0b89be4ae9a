package io.github.sparkrsd.benchmarks.server;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.github.sparkrsd.testing.ChildProcess;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** A running {@link PageServer}. */
public final class Api implements AutoCloseable {
  /** The request count and the peak concurrency. */
  public record RequestStats(int requestCount, int peakInFlight) {}

  private final Path archiveFile;
  private final Process server;
  private final BufferedReader serverOutput;
  private final int port;

  Api(Path archiveFile, Duration latency) throws IOException {
    this.archiveFile = archiveFile;
    server =
        new ProcessBuilder(
                ChildProcess.getJavaExecutable(),
                "-Xmx1g",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                PageServer.class.getName(),
                archiveFile.toString(),
                latency.toString())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    serverOutput = server.inputReader(US_ASCII);
    port = readNumber();
  }

  public String getUrl(String target) {
    return "http://127.0.0.1:" + port + target;
  }

  /** Returns the statistics since the previous call, and resets them. */
  public RequestStats takeRequestStats() throws IOException {
    server.getOutputStream().write('\n');
    server.getOutputStream().flush();
    return new RequestStats(readNumber(), readNumber());
  }

  private int readNumber() throws IOException {
    String line = serverOutput.readLine();
    if (line == null) {
      throw new IOException("The page server has stopped");
    }
    return Integer.parseInt(line);
  }

  @Override
  public void close() throws IOException {
    server.destroyForcibly().onExit().join();
    Files.delete(archiveFile);
  }
}
