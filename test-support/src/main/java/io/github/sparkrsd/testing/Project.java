package io.github.sparkrsd.testing;

import java.nio.file.Files;
import java.nio.file.Path;

/** Finds files of the checkout from any module's working directory. */
public final class Project {
  private Project() {}

  public static Path resolvePath(String relativePath) {
    Path start = Path.of("").toAbsolutePath();
    for (Path directory = start; directory != null; directory = directory.getParent()) {
      if (Files.isDirectory(directory.resolve(".mvn"))) {
        return directory.resolve(relativePath);
      }
    }
    throw new IllegalStateException(start + " is not inside a checkout of spark-rsd");
  }

  /** The shaded jar, which {@code mvn package} builds. */
  public static Path getConnectorJar() {
    return resolvePath("connector/target/spark-rsd.jar");
  }
}
