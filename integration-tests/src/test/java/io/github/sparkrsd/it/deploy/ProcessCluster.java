package io.github.sparkrsd.it.deploy;

import static com.github.tomakehurst.wiremock.core.WireMockConfiguration.options;

import com.github.tomakehurst.wiremock.WireMockServer;
import com.github.tomakehurst.wiremock.client.WireMock;
import io.github.sparkrsd.testing.ChildProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A Spark master and workers as processes on loopback, each in a separate directory. */
final class ProcessCluster implements Cluster {
  private final int masterPort = ChildProcess.findFreePort();
  private final String master = "spark://127.0.0.1:" + masterPort;
  private final WireMockServer api =
      new WireMockServer(options().bindAddress("127.0.0.1").dynamicPort());
  private final List<ChildProcess> daemons = new ArrayList<>();
  private final Path root;
  private final Path driverDirectory;

  ProcessCluster(Path root) throws IOException {
    this.root = root;
    driverDirectory = Files.createDirectory(root.resolve("driver"));
  }

  @Override
  public void startCluster() throws IOException {
    api.start();
    startDaemon("master", "master.Master", "--port", Integer.toString(masterPort))
        .awaitPort(masterPort);
    for (String name : List.of("worker1", "worker2")) {
      startDaemon(
          name, "worker.Worker", "--cores", "1", "--memory", "1g", "--work-dir", "work", master);
    }
  }

  @Override
  public String getApiUrl() {
    return "http://127.0.0.1:" + api.port();
  }

  @Override
  public WireMock getApiClient() {
    return new WireMock("127.0.0.1", api.port());
  }

  @Override
  public void writeDriverFile(String name, byte[] content) throws IOException {
    Files.write(driverDirectory.resolve(name), content);
  }

  @Override
  public String submitJob(List<String> arguments) {
    ProcessBuilder submit = SparkHome.buildSubmitCommand(driverDirectory, "--master", master);
    submit.command().addAll(arguments);
    return ChildProcess.runToCompletion(submit);
  }

  @Override
  public String getOutputDirectory() {
    return root.resolve("output").toString();
  }

  @Override
  public List<String> readOutputLines() throws IOException {
    return PartFiles.readLines(Path.of(getOutputDirectory()));
  }

  @Override
  public void close() {
    daemons.forEach(ChildProcess::close);
    api.stop();
  }

  private ChildProcess startDaemon(String name, String className, String... arguments)
      throws IOException {
    Path directory = Files.createDirectory(root.resolve(name));
    ProcessBuilder builder =
        SparkHome.buildCommand(
            directory,
            SparkHome.JARS,
            "org.apache.spark.deploy." + className,
            "--host",
            "127.0.0.1",
            "--webui-port",
            "0");
    builder.command().addAll(List.of(arguments));
    builder.command().add(1, "-Dspark.master.rest.enabled=false");
    ChildProcess daemon = new ChildProcess(builder);
    daemons.add(daemon);
    return daemon;
  }
}
