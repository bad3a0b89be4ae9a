package io.github.sparkrsd.runtime.format.extract;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Collects the values of the document paths, whose slots are followed by the status fields'. */
final class DocumentValues {
  /** The top-level fields in which APIs report errors. The last is SOAP's. */
  static final List<String> STATUS_PATHS =
      List.of("error", "errors", "ok", "success", "status", "fault", "Body/Fault");

  private final List<String> paths;
  private final @Nullable String[] texts;
  private final @Nullable Slot[] sources;

  DocumentValues(List<String> paths) {
    this.paths = paths;
    this.texts = new String[paths.size() + STATUS_PATHS.size()];
    this.sources = new Slot[texts.length];
  }

  void setValue(Slot slot, @Nullable String text) {
    boolean last = slot.kind() == Slot.Kind.LAST_VALUE;
    Slot source = sources[slot.index()];
    int closeness =
        source == null ? 1 : Slot.getDistance(source.rank()) - Slot.getDistance(slot.rank());
    // A null yields to another match at the same distance, except in the rows, where the last
    // counts.
    if (source == null
        || closeness > 0
        || (closeness == 0
            && (last
                ? slot.rank() <= source.rank() || isNullValue(source)
                : text != null && (slot.rank() < source.rank() || isNullValue(source))))) {
      sources[slot.index()] = slot;
      texts[slot.index()] = text;
    }
  }

  private boolean isNullValue(Slot source) {
    return source.kind() == Slot.Kind.VALUE && texts[source.index()] == null;
  }

  Map<String, String> getValues() {
    return collectTexts(paths, 0);
  }

  Map<String, String> getStatusFields() {
    return collectTexts(STATUS_PATHS, paths.size());
  }

  private Map<String, String> collectTexts(List<String> keys, int firstSlot) {
    Map<String, String> values = new HashMap<>();
    for (int i = 0; i < keys.size(); i++) {
      String text = texts[firstSlot + i];
      if (text != null) {
        values.put(keys.get(i), text);
      }
    }
    return values;
  }
}
