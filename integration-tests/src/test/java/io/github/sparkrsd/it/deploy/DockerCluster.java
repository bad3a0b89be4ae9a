package io.github.sparkrsd.it.deploy;

import com.github.dockerjava.api.model.Volume;
import com.github.tomakehurst.wiremock.client.WireMock;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.testcontainers.containers.BindMode;
import org.testcontainers.containers.Container.ExecResult;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.Network;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.images.builder.Transferable;

/** The official Spark image and WireMock in containers. The driver runs beside the master. */
final class DockerCluster implements Cluster {
  private static final String IMAGE =
      "apache/spark:%s-scala%s-java17-ubuntu"
          .formatted(System.getProperty("rsd.spark.version"), System.getenv("SPARK_SCALA_VERSION"));
  private static final String MASTER = "spark://master:7077";
  private static final String DRIVER_DIRECTORY = "/opt/spark/work-dir/";
  private static final int API_PORT = 8080;

  private final Network network = Network.newNetwork();
  private final GenericContainer<?> api =
      new GenericContainer<>("wiremock/wiremock:3.13.1")
          .withNetwork(network)
          .withNetworkAliases("api")
          .withExposedPorts(API_PORT)
          .waitingFor(Wait.forHttp("/__admin/health"));
  private final GenericContainer<?> master =
      createDaemon("master.Master --host master", ".*I have been elected leader.*")
          .withNetworkAliases("master")
          .withCreateContainerCmdModifier(
              command -> command.withHostName("master").withVolumes(new Volume("/shared")));
  private final List<GenericContainer<?>> containers = new ArrayList<>(List.of(api, master));

  @Override
  public void startCluster() {
    containers.forEach(GenericContainer::start);
    for (int i = 0; i < 2; i++) {
      GenericContainer<?> worker =
          createDaemon(
                  "worker.Worker --cores 1 --memory 1g " + MASTER, ".*Successfully registered.*")
              .withVolumesFrom(master, BindMode.READ_WRITE);
      containers.add(0, worker);
      worker.start();
    }
  }

  @Override
  public String getApiUrl() {
    return "http://api:" + API_PORT;
  }

  @Override
  public WireMock getApiClient() {
    return new WireMock(api.getHost(), api.getMappedPort(API_PORT));
  }

  @Override
  public void writeDriverFile(String name, byte[] content) {
    master.copyFileToContainer(Transferable.of(content), DRIVER_DIRECTORY + name);
  }

  @Override
  public String submitJob(List<String> arguments) throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(List.of("/opt/spark/bin/spark-submit", "--master", MASTER));
    command.addAll(arguments);
    ExecResult result = runInMaster(command.toArray(String[]::new));
    return result.getStdout() + result.getStderr();
  }

  @Override
  public String getOutputDirectory() {
    return "/shared/output";
  }

  @Override
  public List<String> readOutputLines() throws IOException, InterruptedException {
    return runInMaster("sh", "-c", "cat " + getOutputDirectory() + "/part-*")
        .getStdout()
        .lines()
        .toList();
  }

  @Override
  public void close() {
    containers.forEach(GenericContainer::stop);
    network.close();
  }

  private GenericContainer<?> createDaemon(String classAndArguments, String readyLine) {
    return new GenericContainer<>(IMAGE)
        .withNetwork(network)
        // A new volume belongs to root.
        .withCreateContainerCmdModifier(
            command -> command.withUser("root").withEntrypoint("/opt/spark/bin/spark-class"))
        .withCommand("org.apache.spark.deploy." + classAndArguments)
        .waitingFor(Wait.forLogMessage(readyLine, 1));
  }

  private ExecResult runInMaster(String... command) throws IOException, InterruptedException {
    ExecResult result = master.execInContainer(command);
    if (result.getExitCode() != 0) {
      throw new AssertionError(command[0] + " failed:\n" + result.getStderr());
    }
    return result;
  }
}
