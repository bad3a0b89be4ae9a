package io.github.sparkrsd.runtime.pushdown;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/**
 * The Cartesian product of some dimensions.
 *
 * @param dimensions in descending size: the first varies slowest, so a slice needs only part of it
 * @param offset the number of combinations before index 0
 */
record CartesianBindings(Binding shared, List<Dimension> dimensions, int offset, int count)
    implements Bindings {

  static Bindings of(Binding shared, List<Dimension> axes) {
    if (axes.isEmpty()) {
      return Bindings.of(List.of(shared));
    }
    if (axes.stream().anyMatch(dimension -> dimension.getSize() == 0)) {
      return Bindings.of(List.of());
    }
    int count = 1;
    for (Dimension dimension : axes) {
      Binder.checkRunCount((long) count * dimension.getSize());
      count *= dimension.getSize();
    }
    List<Dimension> sorted =
        axes.stream().sorted(Comparator.comparing(Dimension::getSize).reversed()).toList();
    return new CartesianBindings(shared, sorted, 0, count);
  }

  @Override
  public int getCount() {
    return count;
  }

  @Override
  public Binding getBinding(int index) {
    Dimension.Builder builder = new Dimension.Builder(shared);
    int remainder = offset + Objects.checkIndex(index, count);
    for (int i = dimensions.size() - 1; i >= 0; i--) {
      Dimension dimension = dimensions.get(i);
      dimension.applyTo(builder, remainder % dimension.getSize());
      remainder /= dimension.getSize();
    }
    return builder.build();
  }

  @Override
  public Bindings getSlice(int from, int to) {
    Objects.checkFromToIndex(from, to, count);
    if (from == to) {
      return Bindings.of(List.of());
    }
    int stride =
        dimensions.stream().skip(1).mapToInt(Dimension::getSize).reduce(1, (a, b) -> a * b);
    List<Dimension> sliced = new ArrayList<>(dimensions);
    sliced.set(
        0, dimensions.get(0).getSlice((offset + from) / stride, (offset + to - 1) / stride + 1));
    return new CartesianBindings(shared, sliced, (offset + from) % stride, to - from);
  }
}
