package io.github.sparkrsd.benchmarks.measure;

import java.util.Locale;

/** A measured or theoretical duration. */
public record Timing(String name, double seconds) {
  String formatDuration() {
    return seconds < 1
        ? String.format(Locale.ROOT, "%.0f ms", seconds * 1000)
        : String.format(Locale.ROOT, "%.2f s", seconds);
  }
}
