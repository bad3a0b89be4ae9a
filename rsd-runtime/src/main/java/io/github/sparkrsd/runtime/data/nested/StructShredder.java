package io.github.sparkrsd.runtime.data.nested;

import io.github.sparkrsd.runtime.data.vector.Column;
import io.github.sparkrsd.runtime.data.vector.ColumnType;
import io.github.sparkrsd.runtime.data.vector.StructColumn;
import io.github.sparkrsd.runtime.data.vector.TypedColumn;
import io.github.sparkrsd.runtime.format.scan.KeyPrefixMatcher;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Dispatches the members of objects to the shredders of the selected fields. As in a flat column's
 * path, the first member with a field's name fills it, or else the first that differs only in case.
 */
final class StructShredder extends ContainerShredder {
  private static final int MAX_CACHED_KEYS = 2048;
  private static final int NOT_SELECTED = -1;

  /** A member name, with the two names that last followed it, so that few need decoding. */
  private static final class Key {
    final String name;
    final int ordinal;
    final boolean isExact;
    @Nullable KeyPrefixMatcher matcher;
    @Nullable Key next;
    @Nullable Key alternateNext;

    Key(String name, int ordinal, boolean isExact) {
      this.name = name;
      this.ordinal = ordinal;
      this.isExact = isExact;
    }
  }

  /** A member whose name differs in case from its field's, with the offset of its value. */
  private record InexactMember(Key key, int valueOffset) {}

  private final Column selected;
  private final Shredder[] fields;
  private final Key startKey = new Key("", NOT_SELECTED, true);
  private final Map<String, Key> keysByName = new HashMap<>();
  private final List<InexactMember> inexactMembers = new ArrayList<>();

  /** By field, the last index that it was read into. */
  private final int[] filledIndexes;

  private boolean[] present = {};

  StructShredder(
      Context context, Column declared, Column selected, IntFunction<Position> positions) {
    super(context, declared, positions);
    this.selected = selected;
    fields = selected.children().stream().map(this::createField).toArray(Shredder[]::new);
    filledIndexes = new int[fields.length];
    Arrays.fill(filledIndexes, -1);
  }

  private Shredder createField(Column field) {
    String suffix = "." + field.name();
    Column declared = column.children().get(column.findFieldIndex(field.name()));
    return createShredder(
        context,
        inheritSettings(declared, column.name() + suffix),
        field,
        index -> positions.apply(index).appendPath(suffix));
  }

  @Override
  void readMembers(int index, boolean hasMembers) {
    ensureCapacity(index + 1);
    present[index] = true;
    if (!inexactMembers.isEmpty()) {
      inexactMembers.clear();
    }
    Key key = startKey;
    for (boolean hasNext = hasMembers; hasNext; hasNext = json.readSeparator('}')) {
      Key predicted = key.next;
      key = predicted != null && json.skipKey(predicted.matcher) ? predicted : readKeyAfter(key);
      if (key.isExact) {
        readMember(key, index);
      } else {
        inexactMembers.add(new InexactMember(key, json.getOffset()));
        json.skipValue();
      }
    }
    if (!inexactMembers.isEmpty()) {
      readInexactMembers(index);
    }
  }

  private void readMember(Key key, int index) {
    if (key.ordinal != NOT_SELECTED && filledIndexes[key.ordinal] != index) {
      filledIndexes[key.ordinal] = index;
      fields[key.ordinal].readValue(index);
    } else if (context.rescueSink() == null) {
      json.skipValue();
    } else {
      rescueMember(key, index);
    }
  }

  /** A null loses nothing: the sample has no type for a field that was always null. */
  private void rescueMember(Key key, int index) {
    String source = json.readSource();
    if (!source.equals("null")) {
      rescueValue(index, "." + key.name, source);
    }
  }

  private void readInexactMembers(int index) {
    int objectEnd = json.getOffset();
    for (InexactMember member : inexactMembers) {
      json.setOffset(member.valueOffset());
      readMember(member.key(), index);
    }
    json.setOffset(objectEnd);
  }

  /** Consumes a key that is not the predicted successor of {@code previous}. */
  private Key readKeyAfter(Key previous) {
    Key key = previous.alternateNext;
    if (key == null || !json.skipKey(key.matcher)) {
      int start = json.getOffset();
      json.readKey();
      String name = json.getText();
      key = keysByName.get(name);
      if (key == null) {
        key = createKey(name);
        if (keysByName.size() >= MAX_CACHED_KEYS) {
          return key;
        }
        keysByName.put(name, key);
      }
      if (key.matcher == null || !key.matcher.isAt(json.data, start, json.data.length)) {
        key.matcher =
            KeyPrefixMatcher.findAt(
                KeyPrefixMatcher.quoteKey(name), json.data, start, json.data.length);
      }
    }
    previous.alternateNext = previous.next;
    previous.next = key;
    return key;
  }

  /** Resolved against the declared fields, so that pruning never changes a field's value. */
  private Key createKey(String name) {
    int declaredIndex = column.findFieldIndex(name);
    if (declaredIndex >= 0) {
      String fieldName = column.children().get(declaredIndex).name();
      int ordinal = selected.findFieldIndex(fieldName);
      if (ordinal >= 0 && selected.children().get(ordinal).name().equals(fieldName)) {
        return new Key(name, ordinal, fieldName.equals(name));
      }
    }
    return new Key(name, NOT_SELECTED, true);
  }

  @Override
  void clearValue(int index) {
    ensureCapacity(index + 1);
    present[index] = false;
  }

  @Override
  TypedColumn buildColumn(int count, long sourceBytes) {
    ensureCapacity(count);
    long sharingFieldCount =
        selected.children().stream().filter(StructShredder::retainsSource).count();
    long fieldBytes = sourceBytes / Math.max(1, sharingFieldCount);
    return new StructColumn(
        present, Arrays.stream(fields).map(field -> field.buildColumn(count, fieldBytes)).toList());
  }

  /** Whether the column of {@code field} has slices of the JSON text. */
  private static boolean retainsSource(Column field) {
    return field.type() == ColumnType.STRING
        || field.type() == ColumnType.VARIANT
        || field.type() == ColumnType.MAP
        || field.children().stream().anyMatch(StructShredder::retainsSource);
  }

  private void ensureCapacity(int count) {
    if (count > present.length) {
      present =
          Arrays.copyOf(present, Math.max(count, Math.max(context.rowCount(), 2 * present.length)));
    }
  }
}
