package io.github.sparkrsd.runtime.format.extract;

import io.github.sparkrsd.runtime.format.extract.MatchStateCompiler.ElementFilter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Buffers the values inside an element that has a predicate until the element ends, since an
 * operand may come after them.
 */
final class ElementFilterBuffer {
  private record Candidate(int rank, @Nullable String text) {}

  private final List<ElementFilter> filters;
  private final List<List<Candidate>> candidates;
  private final List<MatchList> operands;

  ElementFilterBuffer(MatchStateCompiler paths) {
    filters = paths.elementFilters;
    candidates = Stream.<List<Candidate>>generate(ArrayList::new).limit(filters.size()).toList();
    operands = Stream.generate(MatchList::new).limit(paths.elementOperandCount).toList();
  }

  void addValue(Slot slot, @Nullable String text) {
    if (slot.kind() == Slot.Kind.CONDITIONAL) {
      candidates.get(slot.index()).add(new Candidate(slot.rank(), text));
    } else {
      operands.get(slot.index()).addMatch(slot.rank(), text);
    }
  }

  /** Passes the buffered values to {@code consumer} if the element satisfies its predicate. */
  void endElement(int filterIndex, BiConsumer<Slot, @Nullable String> consumer) {
    ElementFilter filter = filters.get(filterIndex);
    int first = filter.firstOperand();
    if (filter.predicate().expression().evaluateWith(i -> operands.get(first + i).getTexts())) {
      Slot target = filter.target();
      for (Candidate value : candidates.get(filterIndex)) {
        consumer.accept(new Slot(target.kind(), target.index(), value.rank()), value.text());
      }
    }
    candidates.get(filterIndex).clear();
    for (int i = 0; i < filter.predicate().operands().size(); i++) {
      operands.get(first + i).clearMatches();
    }
  }
}
