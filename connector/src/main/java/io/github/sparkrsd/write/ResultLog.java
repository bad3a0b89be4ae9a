package io.github.sparkrsd.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sparkrsd.runtime.common.io.FileAccess;
import io.github.sparkrsd.runtime.common.redact.SecretSet;
import io.github.sparkrsd.runtime.write.RowResult;
import io.github.sparkrsd.runtime.write.RowResult.Status;
import io.github.sparkrsd.runtime.write.WritePlan;
import java.io.IOException;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Counts the results of a write, and stores them in {@code resultsPath}. Not thread-safe. */
final class ResultLog {
  private static final int PART_CHARS = 4 << 20;

  private final WritePlan plan;
  private final FileAccess files;
  private final UUID writeId = UUID.randomUUID();
  private final Map<Status, Long> counts = new EnumMap<>(Status.class);
  private final StringBuilder lines = new StringBuilder();
  private int partCount;
  private @Nullable String firstError;
  private @Nullable String storageError;

  /** Creates a marker file, so that an unwritable directory fails before the first request. */
  ResultLog(WritePlan plan, FileAccess files) {
    this.plan = plan;
    this.files = files;
    if (plan.getResultsPath() != null) {
      createFile("_started-" + writeId, "");
    }
  }

  void addResult(byte[] row, RowResult result) {
    counts.merge(result.status(), 1L, Long::sum);
    if (firstError == null && result.status() != Status.WRITTEN) {
      firstError = result.error();
    }
    if (plan.getResultsPath() != null && storageError == null) {
      lines.append(plan.formatResult(StagedRows.decodeRow(row), result)).append('\n');
      if (lines.length() >= PART_CHARS) {
        flushLines();
      }
    }
  }

  void flushLines() {
    if (!lines.isEmpty()) {
      createFile(
          String.format(Locale.ROOT, "part-%s-%05d.json", writeId, partCount++), lines.toString());
      lines.setLength(0);
    }
  }

  /** The error that stops the write, if any. */
  @Nullable String getFatalError() {
    return storageError != null || plan.continuesOnError() ? storageError : firstError;
  }

  boolean hasFailedRow() {
    return firstError != null;
  }

  long getCount(Status status) {
    return counts.getOrDefault(status, 0L);
  }

  String formatCounts() {
    return Arrays.stream(Status.values())
        .map(status -> getCount(status) + " " + status)
        .collect(Collectors.joining(", "));
  }

  private void createFile(String name, String text) {
    try {
      files.createFile(plan.getResultsPath() + "/" + name, text.getBytes(UTF_8));
    } catch (IOException | RuntimeException e) {
      storageError =
          SecretSet.ofReferences(plan.getSettings())
              .redactText("Cannot write to resultsPath " + plan.getResultsPath() + ": " + e);
    }
  }
}
