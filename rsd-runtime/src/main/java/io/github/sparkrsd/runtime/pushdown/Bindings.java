package io.github.sparkrsd.runtime.pushdown;

import java.io.Serializable;
import java.util.List;

/**
 * The bindings of a scan, one per script run. There may be millions, so they are created lazily.
 */
public interface Bindings extends Serializable {
  int getCount();

  Binding getBinding(int index);

  /** The bindings in {@code [from, to)}, without a reference to the data of the others. */
  Bindings getSlice(int from, int to);

  static Bindings of(List<Binding> runs) {
    return new ListBindings(List.copyOf(runs));
  }

  /** Bindings backed by a list. */
  record ListBindings(List<Binding> runs) implements Bindings {
    @Override
    public int getCount() {
      return runs.size();
    }

    @Override
    public Binding getBinding(int index) {
      return runs.get(index);
    }

    @Override
    public Bindings getSlice(int from, int to) {
      return of(runs.subList(from, to));
    }
  }
}
