package io.github.sparkrsd.benchmarks.server;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * Serves each GET with one write from a mapped file. It shares the cores with the read that is
 * timed, so it does less than any general HTTP server would.
 */
final class PageServer {
  private static final int BACKLOG = 256;

  private final Map<String, ByteBuffer> responses = new HashMap<>();
  private final ByteBuffer emptyPage;
  private final long latencyNanos;
  private final AtomicInteger requestCount = new AtomicInteger();
  private final AtomicInteger inFlight = new AtomicInteger();
  private final AtomicInteger peakInFlight = new AtomicInteger();

  private PageServer(Path archiveFile, Duration latency) throws IOException {
    try (FileChannel file = FileChannel.open(archiveFile)) {
      ByteBuffer archive = file.map(FileChannel.MapMode.READ_ONLY, 0, file.size()).load();
      while (archive.hasRemaining()) {
        responses.put(US_ASCII.decode(readEntry(archive)).toString(), readEntry(archive));
      }
    }
    emptyPage = Objects.requireNonNull(responses.get(ResponseArchive.DEFAULT_TARGET));
    latencyNanos = latency.toNanos();
  }

  /**
   * Prints its port, then its request statistics for each byte of input. It ends when the input
   * does.
   */
  public static void main(String[] args) throws IOException {
    PageServer server = new PageServer(Path.of(args[0]), Duration.parse(args[1]));
    ServerSocketChannel listener =
        ServerSocketChannel.open()
            .bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), BACKLOG);
    startDaemonThread(() -> server.acceptConnections(listener));
    System.out.println(listener.socket().getLocalPort());
    while (System.in.read() >= 0) {
      System.out.println(server.requestCount.getAndSet(0));
      System.out.println(server.peakInFlight.getAndSet(0));
    }
  }

  private void acceptConnections(ServerSocketChannel listener) {
    try {
      while (true) {
        SocketChannel connection =
            listener.accept().setOption(StandardSocketOptions.TCP_NODELAY, true);
        startDaemonThread(() -> serveConnection(connection));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void serveConnection(SocketChannel connection) {
    try (connection) {
      var lines =
          new BufferedReader(new InputStreamReader(connection.socket().getInputStream(), US_ASCII));
      String target = "";
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        if (line.startsWith("GET ")) {
          target = line.substring("GET ".length(), line.lastIndexOf(' '));
        } else if (line.isEmpty()) {
          simulateLatency();
          // A blocking channel writes the whole buffer.
          connection.write(responses.getOrDefault(target, emptyPage).duplicate());
        }
      }
    } catch (IOException disconnected) {
      // The client cancels prefetch requests that it no longer needs.
    }
  }

  private void simulateLatency() {
    long deadline = System.nanoTime() + latencyNanos;
    requestCount.incrementAndGet();
    peakInFlight.accumulateAndGet(inFlight.incrementAndGet(), Math::max);
    for (long remainingNanos = latencyNanos;
        remainingNanos > 0;
        remainingNanos = deadline - System.nanoTime()) {
      LockSupport.parkNanos(remainingNanos);
    }
    inFlight.decrementAndGet();
  }

  private static ByteBuffer readEntry(ByteBuffer archive) {
    int length = archive.getInt();
    ByteBuffer part = archive.slice(archive.position(), length);
    archive.position(archive.position() + length);
    return part;
  }

  private static void startDaemonThread(Runnable task) {
    Thread thread = new Thread(task);
    thread.setDaemon(true);
    thread.start();
  }
}
