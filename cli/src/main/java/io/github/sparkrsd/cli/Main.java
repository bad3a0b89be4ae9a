package io.github.sparkrsd.cli;

import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.common.redact.UrlMasker;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ScopeType;

/** The command {@code rsd}. */
@Command(
    name = "rsd",
    description = "Checks, previews and generates RSD files, without Spark.",
    subcommands = {CheckCommand.class, PreviewCommand.class, GenerateCommand.class},
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    scope = ScopeType.INHERIT,
    sortOptions = false,
    footer = {
      "",
      "'rsd COMMAND --help' explains a command.",
      "Exit status: 0 on success, 1 on an error, 2 on invalid arguments."
    })
public final class Main {
  static final int FAILURE_EXIT_STATUS = 1;

  private Main() {}

  public static void main(String[] args) {
    for (String property : List.of("showThreadName", "showLogName")) {
      System.setProperty("org.slf4j.simpleLogger." + property, "false");
    }
    // The OpenAPI parser logs stack traces for errors that it also returns.
    System.setProperty("org.slf4j.simpleLogger.log.io.swagger", "off");
    System.exit(
        executeCommand(
            new PrintWriter(System.out, true, StandardCharsets.UTF_8),
            new PrintWriter(System.err, true, StandardCharsets.UTF_8),
            args));
  }

  /** Runs a command and returns its exit status. */
  public static int executeCommand(PrintWriter out, PrintWriter err, String... args) {
    int status =
        new CommandLine(new Main())
            .setOut(out)
            .setErr(err)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExecutionExceptionHandler(
                (failure, command, parsed) -> {
                  Object cause =
                      failure instanceof RsdException
                          ? failure.getMessage()
                          : UrlMasker.maskUrls(failure.toString());
                  err.println("error: " + Terminal.replaceControlChars(String.valueOf(cause)));
                  return FAILURE_EXIT_STATUS;
                })
            .execute(args);
    out.flush();
    err.flush();
    return status;
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"rsd " + Main.class.getPackage().getImplementationVersion()};
    }
  }
}
