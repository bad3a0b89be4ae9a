package io.github.sparkrsd.examples;

import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParseResult;

/** A job for spark-submit that copies the rows of an RSD file to files. */
@Command(
    name = "ExportJob",
    description = "Reads an RSD file and writes its rows to a directory.",
    footer = "%nTo keep secrets off the command line, put arguments in a file and pass @FILE.",
    sortOptions = false)
public final class ExportJob implements Runnable {
  private enum Format {
    PARQUET,
    JSON,
    CSV
  }

  // By default, Spark trims CSV values, escapes quotes in its own way and drops microseconds.
  static final Map<String, String> TEXT_OPTIONS =
      Map.of(
          "header", "true",
          "escape", "\"",
          "ignoreLeadingWhiteSpace", "false",
          "ignoreTrailingWhiteSpace", "false",
          "timestampFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXX");

  @Parameters(index = "0", paramLabel = "SCRIPT", description = "Only the driver reads it.")
  private String script = "";

  @Parameters(index = "1", paramLabel = "OUTPUT", description = "Every executor writes here.")
  private String output = "";

  @Option(
      names = {"-o", "--option"},
      paramLabel = "NAME=VALUE",
      description = "A read option. May be repeated.")
  private Map<String, String> options = new LinkedHashMap<>();

  @Option(names = "--where", paramLabel = "SQL", description = "A filter on the rows.")
  private String filter = "true";

  @Option(names = "--format", description = "parquet (the default), json or csv.")
  private Format format = Format.PARQUET;

  @Option(names = "--mode", description = "errorifexists (the default), append or overwrite.")
  private SaveMode mode = SaveMode.ErrorIfExists;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  private ExportJob() {}

  public static void main(String[] args) {
    int status = executeJob(args);
    // YARN counts any call of exit before Spark has stopped as a failure, even with status 0.
    if (status != 0) {
      System.exit(status);
    }
  }

  /** Runs the job in the current Spark session, or a new one, and returns its exit status. */
  public static int executeJob(String... args) {
    return new CommandLine(new ExportJob())
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExecutionExceptionHandler(ExportJob::reportFailure)
        .execute(args);
  }

  // Spark has already logged the stack traces of failed tasks.
  private static int reportFailure(Exception failure, CommandLine command, ParseResult arguments) {
    command.getErr().println("Export failed: " + failure);
    return 1;
  }

  @Override
  public void run() {
    SparkSession.builder()
        .getOrCreate()
        .read()
        .format("rsd")
        .options(options)
        .load(script)
        .where(filter)
        .write()
        .format(format.name())
        .options(TEXT_OPTIONS)
        .mode(mode)
        .save(output);
  }
}
