package io.github.sparkrsd.runtime.format.extract;

import io.github.sparkrsd.runtime.data.vector.TextColumn;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The parsing state of one scope. */
final class ScopeState {
  final Scope scope;
  final @Nullable ScopeState parent;
  final FieldBuffer[] cells;
  final boolean hasKeys;

  /** Whether an occurrence must lie in one segment. */
  final boolean isIndivisible;

  Segment.ScopeRows table;

  /** The occurrence count, which is also the ordinal of the current occurrence. */
  long count;

  int row;
  boolean open;

  /** Whether the scope has been seen as an array, or twice in one parent. */
  boolean repeats;

  /** Whether a child in this segment is part of a row. */
  boolean hasRows;

  /** Whether a child in an earlier segment was part of a row. */
  boolean hadRows;

  /** Whether the current occurrence began in an earlier segment. */
  boolean carried;

  /** The parent's count when this scope was last opened. */
  long openedIn;

  ScopeState(Scope scope, @Nullable ScopeState parent, FieldBuffer[] cells, Segment segment) {
    this.scope = scope;
    this.parent = parent;
    this.cells = cells;
    this.isIndivisible = scope.children.size() > 1 || scope.joinFilter != null;
    this.table = segment.tables[scope.id];
    boolean keys = false;
    for (FieldBuffer cell : cells) {
      keys |= cell.isKey();
    }
    this.hasKeys = keys;
  }

  void beginOccurrence() {
    count++;
    open = true;
    hasRows = false;
    hadRows = false;
    carried = false;
    row = table.addOccurrence(parent == null ? 0 : parent.row);
    if (parent != null) {
      repeats |= openedIn == parent.count;
      openedIn = parent.count;
    }
    for (FieldBuffer cell : cells) {
      cell.beginValue(row);
    }
  }

  void endOccurrence(FieldBuffer[] fields) {
    open = false;
    for (FieldBuffer cell : cells) {
      cell.endValue();
    }
    ScopeFilter filter = scope.joinFilter;
    setIncluded(
        (hasRows || (scope.level && !hadRows))
            && (filter == null || filter.acceptsRow(field -> fields[field].getValue(), 0)));
  }

  void setIncluded(boolean included) {
    table.included[row] = included;
    if (included && parent != null) {
      parent.hasRows = true;
    }
  }

  /** Moves on to the next segment, in which an open occurrence is the first. */
  void moveTo(Segment next) {
    table = next.tables[scope.id];
    if (open) {
      row = table.addOccurrence(0);
      carried = true;
      hadRows |= hasRows;
      hasRows = false;
    }
    for (FieldBuffer cell : cells) {
      if (open) {
        cell.carryInto(next);
      } else {
        cell.moveTo(next);
      }
    }
  }

  boolean isFinal() {
    return Arrays.stream(cells).allMatch(FieldBuffer::isFinal);
  }

  List<TextColumn> getValues() {
    return Arrays.stream(cells).map(FieldBuffer::getValue).toList();
  }
}
