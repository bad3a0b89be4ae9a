package io.github.sparkrsd.runtime.data.vector;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Decimals, each at the scale of its column. */
public final class DecimalColumn implements TypedColumn {
  /** The size of a BigDecimal plus the BigInteger that a scale of 18 typically requires. */
  private static final long BYTES_PER_VALUE = 112;

  private final @Nullable BigDecimal[] values;

  public DecimalColumn(@Nullable BigDecimal[] values) {
    this.values = values;
  }

  @Override
  public boolean isNull(int row) {
    return values[row] == null;
  }

  @Override
  public BigDecimal getDecimal(int row) {
    return Objects.requireNonNull(values[row]);
  }

  @Override
  public @Nullable Object getValue(int row) {
    return values[row];
  }

  @Override
  public TypedColumn selectRows(int[] rows, int count) {
    @Nullable BigDecimal[] selected = new BigDecimal[count];
    Arrays.setAll(selected, i -> values[rows[i]]);
    return new DecimalColumn(selected);
  }

  @Override
  public long getRetainedBytes() {
    return BYTES_PER_VALUE * values.length;
  }
}
