package io.github.sparkrsd.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;

/** A subprocess of a test. Failures include its output, and closing also kills its descendants. */
public final class ChildProcess implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofMinutes(2);

  private final List<String> command;
  private final Path log;
  private final Process process;

  public ChildProcess(ProcessBuilder builder) {
    command = builder.command();
    try {
      log = Files.createTempFile("rsd-process", ".log");
      process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs a program that must succeed, and returns its output. */
  public static String runToCompletion(ProcessBuilder builder) {
    try (ChildProcess child = new ChildProcess(builder)) {
      if (child.awaitExit() != 0) {
        throw child.createFailure("failed");
      }
      return child.getOutput();
    }
  }

  /** The launcher of the JVM that runs the tests. */
  public static String getJavaExecutable() {
    return Path.of(System.getProperty("java.home"), "bin", "java").toString();
  }

  public static int findFreePort() {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Standard output and standard error so far. */
  public String getOutput() {
    try {
      return new String(Files.readAllBytes(log), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public int awaitExit() {
    waitUntil("exit", () -> !process.isAlive());
    return process.exitValue();
  }

  public void awaitOutput(String text) {
    waitUntil("print '" + text + "'", () -> getOutput().contains(text));
  }

  public void awaitPort(int port) {
    waitUntil("listen on port " + port, () -> isListening(port));
  }

  @Override
  public void close() {
    List<ProcessHandle> children = process.descendants().toList();
    process.destroyForcibly().onExit().join();
    children.forEach(ProcessHandle::destroyForcibly);
    log.toFile().deleteOnExit();
  }

  private void waitUntil(String event, BooleanSupplier condition) {
    long start = System.nanoTime();
    while (true) {
      boolean isExitedOrTimedOut =
          !process.isAlive() || System.nanoTime() - start > TIMEOUT.toNanos();
      if (condition.getAsBoolean()) {
        return;
      }
      if (isExitedOrTimedOut) {
        close();
        throw createFailure("did not " + event);
      }
      try {
        Thread.sleep(25);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        close();
        throw createFailure("was interrupted");
      }
    }
  }

  private AssertionError createFailure(String reason) {
    return new AssertionError(String.join(" ", command) + " " + reason + ":\n" + getOutput());
  }

  private static boolean isListening(int port) {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return socket.isConnected();
    } catch (IOException notListening) {
      return false;
    }
  }
}
