package io.github.sparkrsd.it.deploy;

import com.github.tomakehurst.wiremock.client.WireMock;
import java.io.IOException;
import java.util.List;

/** A standalone Spark master with two one-core workers, and an API that they can reach. */
interface Cluster extends AutoCloseable {
  void startCluster() throws IOException;

  /** The base URL of the API for the driver and the executors. */
  String getApiUrl();

  WireMock getApiClient();

  /** Writes a file to the driver's working directory only. */
  void writeDriverFile(String name, byte[] content) throws IOException;

  /** Runs spark-submit against the master, and returns the driver's log. */
  String submitJob(List<String> arguments) throws IOException, InterruptedException;

  /** A directory that the driver and the executors share. It does not exist yet. */
  String getOutputDirectory();

  /** The lines of the part files in the output directory. */
  List<String> readOutputLines() throws IOException, InterruptedException;

  @Override
  void close();
}
