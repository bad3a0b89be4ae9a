package io.github.sparkrsd.it.deploy;

import io.github.sparkrsd.testing.ChildProcess;
import io.github.sparkrsd.testing.Project;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.launcher.JavaModuleOptions;

/** Starts programs of the Spark installation that the build creates, which has none of our jars. */
final class SparkHome {
  static final Path DIRECTORY = Path.of(System.getenv("SPARK_HOME"));
  static final String JARS = DIRECTORY + "/jars/*";
  static final String SUBMIT = "org.apache.spark.deploy.SparkSubmit";
  static final String FAST_STARTUP_OPTION = "-XX:TieredStopAtLevel=1";
  static final String JOB_CLASS = "io.github.sparkrsd.examples.ExportJob";

  private SparkHome() {}

  static Path getJobJar() {
    return Project.resolvePath("examples/target/rsd-examples.jar");
  }

  /**
   * The equivalent of {@code bin/spark-class}, with {@code directory} as working and home
   * directory.
   */
  static ProcessBuilder buildCommand(
      Path directory, String classPath, String mainClass, String... arguments) {
    ProcessBuilder builder =
        new ProcessBuilder(ChildProcess.getJavaExecutable(), FAST_STARTUP_OPTION);
    List<String> command = builder.command();
    command.addAll(List.of(JavaModuleOptions.defaultModuleOptions().split(" ", -1)));
    command.add("-Duser.home=" + directory);
    command.addAll(List.of("-cp", classPath, mainClass));
    command.addAll(List.of(arguments));
    return builder.directory(directory.toFile());
  }

  static ProcessBuilder buildSubmitCommand(Path directory, String... arguments) {
    return buildCommand(directory, JARS, SUBMIT, arguments);
  }
}
