package io.github.sparkrsd.runtime.common.config;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;

/** The options that select the data and control parallelism. */
public final class ReadOptions {
  /** What happens to a value that does not convert to its column's type. */
  public enum Mode {
    FAILFAST,
    PERMISSIVE
  }

  public static final String INPUT_PREFIX = "input.";
  public static final String FILTER_PREFIX = "filter.";
  private static final String BATCH_SIZE_PREFIX = "batchsize.";

  /**
   * The options that Spark itself passes to a source, in the form of {@link
   * Settings#normalizeName}.
   */
  public static final Set<String> SPARK_KEYS =
      Set.of("paths", "checkpointlocation", "queryname", "provider", "owner", "comment");

  public static final Option<String> PATH =
      Option.ofText(
          "path",
          null,
          "An `.rsd` file or, with `table`, a directory or an `.apip` profile. The argument of `load()`.");
  public static final Option<String> SCRIPT = Option.ofSecret("script", "The RSD text itself.");
  public static final Option<String> URI =
      Option.ofSecret(
          "uri",
          "Without a script, the URL or path to discover a table from. With a script, the default URI of its calls.");
  public static final Option<String> TABLE =
      Option.ofText(
          "table",
          null,
          "Which table of a directory, profile, relational document or OData service.");
  public static final Option<String> LOCATION =
      Option.ofText(
          "Location", null, "A directory of `.rsd` files. Generated files are also written there.");
  public static final Option<String> PROFILE =
      Option.ofText("Profile", null, "An `.apip` profile.");
  public static final Option<String> CONNECTION_STRING =
      Option.ofSecret(
          "connectionString",
          "Options as `name=value;name=value`. A separate option takes precedence.");
  public static final Option<String> PROFILE_SETTINGS =
      Option.ofSecret("ProfileSettings", "A profile's settings, as a connection string.");
  public static final Option<String> OTHER =
      Option.ofSecret("Other", "Further settings, as a connection string.");
  public static final Option<String> CUSTOM_HEADERS =
      Option.ofSecret("CustomHeaders", "Headers for every request, one `Name: value` per line.");
  public static final Option<String> CUSTOM_URL_PARAMS =
      Option.ofSecret("CustomUrlParams", "Query parameters for every request, as `a=1&b=2`.");
  public static final Option<Integer> MAX_CONCURRENCY =
      Option.ofInteger(
          "maxConcurrency",
          "16",
          1,
          "Maximum number of concurrent requests, across the cluster. Scans with the same origin and limits share it.");
  public static final Option<Integer> NUM_PARTITIONS =
      Option.ofInteger("numPartitions", null, 1, "Maximum number of tasks of a scan.");
  public static final Option<Mode> MODE =
      Option.ofEnum(
          "mode",
          "FAILFAST",
          Mode.class,
          "`PERMISSIVE` turns a value that does not convert into null, and counts it.");
  public static final Option<String> RESCUED_DATA_COLUMN =
      Option.ofText(
          "rescuedDataColumn",
          null,
          "Adds a column of this name with a JSON object of the data that the other columns did not read.");
  public static final Option<ZoneId> TIME_ZONE =
      new Option<>(
          "timeZone",
          null,
          "The time zone of timestamps without an offset. By default Spark's session time zone.",
          false,
          ReadOptions::parseZone);

  /** Zero stands for {@code none}. */
  public static final Option<Duration> WINDOW =
      new Option<>(
          "window",
          null,
          "A duration such as `7 days`. Splits a time filter with both bounds into windows that are read in parallel. By default only a long cursor chain is split; `none` disables that.",
          false,
          ReadOptions::parseWindow);

  /** Outermost first, since a connection string may hold the other two. */
  public static final List<Option<String>> CONNECTION_STRING_OPTIONS =
      List.of(CONNECTION_STRING, PROFILE_SETTINGS, OTHER);

  private ReadOptions() {}

  /** Whether the option's name ends in the name of a column. */
  public static boolean isColumnOption(String name) {
    String key = Settings.normalizeName(name);
    return key.startsWith(FILTER_PREFIX) || key.startsWith(BATCH_SIZE_PREFIX);
  }

  private static Duration parseWindow(String text) {
    if (Settings.normalizeName(text).equals("none")) {
      return Duration.ZERO;
    }
    Duration window = Option.parseDuration(text);
    if (window.isZero()) {
      throw new IllegalArgumentException("expected none, or a duration longer than zero.");
    }
    return window;
  }

  private static ZoneId parseZone(String text) {
    try {
      return ZoneId.of(text.strip(), ZoneId.SHORT_IDS);
    } catch (DateTimeException e) {
      throw new IllegalArgumentException("expected a zone such as Europe/Oslo or +02:00.", e);
    }
  }
}
