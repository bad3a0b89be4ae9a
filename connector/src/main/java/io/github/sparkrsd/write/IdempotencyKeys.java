package io.github.sparkrsd.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;

/** Creates a distinct key for each batch of a write. */
interface IdempotencyKeys {
  String createKey(List<byte[]> rows);

  static IdempotencyKeys ofRandom() {
    return rows -> UUID.randomUUID().toString();
  }

  /**
   * Keys that a replay of the epoch repeats, in whatever order its batches arrive. Equal batches
   * are distinguished by their occurrence number. Changing the derivation breaks such a replay.
   */
  static IdempotencyKeys ofEpoch(String queryId, long epochId) {
    Map<UUID, Integer> occurrences = new HashMap<>();
    return rows -> {
      UUID digest =
          digestText(
              rows.stream()
                  .map(row -> UUID.nameUUIDFromBytes(row).toString())
                  .collect(Collectors.joining()));
      int occurrence = occurrences.merge(digest, 1, Integer::sum);
      return digestText(queryId + "/" + epochId + "/" + digest + "/" + occurrence).toString();
    };
  }

  private static UUID digestText(String text) {
    return UUID.nameUUIDFromBytes(text.getBytes(UTF_8));
  }
}
