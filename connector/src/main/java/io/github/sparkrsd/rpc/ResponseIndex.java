package io.github.sparkrsd.rpc;

import io.github.sparkrsd.runtime.execution.plan.SpillReader;
import io.github.sparkrsd.runtime.net.http.Header;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The driver's index of the responses that the scans of one document share. */
final class ResponseIndex {
  /** A response whose body is in the driver's spill file. */
  record StoredResponse(
      int status,
      String url,
      List<Header> headers,
      @Nullable String charset,
      boolean wasResent,
      List<SpillReader.Extent> chunks)
      implements Serializable {}

  /**
   * @param sequenceNumber 0 for an idempotent request; otherwise each repetition has its own
   *     response
   */
  record Key(String requestDigest, int sequenceNumber) implements Serializable {}

  /** {@code response} is null if the caller must send the request, and store it as {@code key}. */
  record Lookup(Key key, @Nullable StoredResponse response) implements Serializable {}

  private record Entry(int ownerIndex, StoredResponse response) {}

  private static final int NO_OWNER = -1;

  private final Map<Key, Entry> entries = new HashMap<>();
  private final Map<List<Object>, Integer> repetitionCounts = new HashMap<>();

  /**
   * The scan that stored a response does not get it back, since it repeats a request only to detect
   * a change. After another scan has read the response, it is final for all.
   */
  synchronized Lookup findResponse(int scanIndex, String requestDigest, boolean isIdempotent) {
    int sequenceNumber =
        isIdempotent
            ? 0
            : repetitionCounts.merge(List.of(scanIndex, requestDigest), 1, Integer::sum);
    Key key = new Key(requestDigest, sequenceNumber);
    Entry entry = entries.get(key);
    if (entry == null || entry.ownerIndex() == scanIndex) {
      return new Lookup(key, null);
    }
    entries.put(key, new Entry(NO_OWNER, entry.response()));
    return new Lookup(key, entry.response());
  }

  synchronized void putResponse(int scanIndex, Key key, StoredResponse response) {
    entries.put(key, new Entry(scanIndex, response));
  }
}
