package io.github.sparkrsd.runtime.write;

import io.github.sparkrsd.runtime.common.config.Option;

/** The options of a write. */
public final class WriteOptions {
  public static final Option<WriteOperation> OPERATION =
      Option.ofEnum(
          "operation",
          "insert",
          WriteOperation.class,
          "`insert`, `update` or `delete`: runs the script's `POST`, `MERGE` or `DELETE` block.");
  public static final Option<Boolean> READONLY =
      Option.ofBoolean("Readonly", "false", "Reject every write before it sends a request.");
  public static final Option<Integer> BATCH_SIZE =
      Option.ofInteger(
          "BatchSize", "1", 0, "Rows for one run of a block that uses `[_rows.json]`.");
  public static final Option<String> IDEMPOTENCY_HEADER =
      new Option<>(
          "idempotencyHeader",
          null,
          "A header, such as `Idempotency-Key`, by which the API recognizes a repeated request. It gets a key that is stable for each row, and POST and PATCH are then retried.",
          false,
          WriteOptions::parseHeaderName);
  public static final Option<String> RESULTS_PATH =
      Option.ofText(
          "resultsPath", null, "A directory that gets a JSON line with the result of each row.");
  public static final Option<Boolean> CONTINUE_ON_ERROR =
      Option.ofBoolean(
          "ContinueOnError",
          "false",
          "Write the remaining rows after one fails. Requires `resultsPath`.");

  private WriteOptions() {}

  private static String parseHeaderName(String text) {
    if (!text.strip().matches("[\\w!#$%&'*+.^`|~-]+")) {
      throw new IllegalArgumentException("expected a header name, such as Idempotency-Key.");
    }
    return text.strip();
  }
}
