package io.github.sparkrsd.benchmarks.server;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.StringJoiner;

/** Collects responses, head and body, in the file that {@link PageServer} maps. */
public final class ResponseArchive {
  /** The key of the response to every unknown request target. */
  static final String DEFAULT_TARGET = "*";

  private final Path file;
  private final DataOutputStream out;

  public ResponseArchive(Path directory) throws IOException {
    file = Files.createTempFile(directory, "site", null);
    out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file)));
  }

  /** Stores the response for an exact path and query. A header is {@code Name: value}. */
  public void putResponse(String target, byte[] body, String... headers) throws IOException {
    StringJoiner head = new StringJoiner("\r\n", "HTTP/1.1 200 OK\r\n", "\r\n\r\n");
    head.add("Content-Length: " + body.length);
    Arrays.stream(headers).forEach(head::add);
    byte[] headBytes = head.toString().getBytes(US_ASCII);
    out.writeInt(target.length());
    out.writeBytes(target);
    out.writeInt(headBytes.length + body.length);
    out.write(headBytes);
    out.write(body);
  }

  /** Starts the server, which returns {@code emptyPage} for every unknown request target. */
  public Api startServer(byte[] emptyPage, Duration latency) throws IOException {
    putResponse(DEFAULT_TARGET, emptyPage);
    out.close();
    return new Api(file, latency);
  }
}
