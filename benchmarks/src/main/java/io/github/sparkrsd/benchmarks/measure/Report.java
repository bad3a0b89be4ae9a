package io.github.sparkrsd.benchmarks.measure;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** The Markdown table of one run. Each line also goes to standard error as it is measured. */
public final class Report {
  private final List<String> lines =
      new ArrayList<>(
          List.of(
              "| Work | spark-rsd | Beside | Ratio | Goal | Result |",
              "|---|---|---|---|---|---|"));
  private boolean failed;

  /** Compares {@code measured} with the fastest of {@code baselines}. */
  public void addComparison(Timing measured, TargetRatio goal, Timing... baselines) {
    double fastestSeconds =
        Arrays.stream(baselines).mapToDouble(Timing::seconds).min().orElseThrow();
    String baselineText =
        Arrays.stream(baselines)
            .map(baseline -> baseline.name() + ": " + baseline.formatDuration())
            .collect(Collectors.joining("; "));
    addRow(
        measured.name(),
        measured.formatDuration(),
        baselineText,
        goal.describeRatio(measured.seconds(), fastestSeconds),
        goal.describeTarget(),
        goal.isMet(measured.seconds(), fastestSeconds) ? "met" : "**missed**");
  }

  /** Compares {@code measured} with a system that does less work, so there is no goal. */
  public void addReference(Timing measured, Timing reference) {
    addRow(
        measured.name(),
        measured.formatDuration(),
        reference.name() + ": " + reference.formatDuration(),
        TargetRatio.ofMaxTime(1).describeRatio(measured.seconds(), reference.seconds()),
        "",
        "");
  }

  /** Adds a benchmark whose only goal is to return the correct rows. */
  public void addCompletion(Timing measured) {
    addRow(measured.name(), measured.formatDuration(), "", "", "right rows", "met");
  }

  public void addMeasurement(String name, String measurement) {
    addRow(name, measurement, "", "", "", "");
  }

  public void addFailure(String name, Exception cause) {
    failed = true;
    cause.printStackTrace(System.err);
    addRow(name, "", "", "", "right rows", "**failed**");
  }

  public boolean hasFailure() {
    return failed;
  }

  public String formatTable() {
    return String.join("\n", lines);
  }

  public static String describeHardware() {
    OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    return String.format(
        Locale.ROOT,
        "%d cores (%s), %d GB of memory, %s, JDK %s",
        system.getAvailableProcessors(),
        (System.getProperty("cpu.model", "") + " " + system.getArch()).strip(),
        system.getTotalMemorySize() >> 30,
        system.getName(),
        System.getProperty("java.version"));
  }

  private void addRow(String... cells) {
    String line = "| " + String.join(" | ", cells) + " |";
    System.err.println(line);
    lines.add(line);
  }
}
