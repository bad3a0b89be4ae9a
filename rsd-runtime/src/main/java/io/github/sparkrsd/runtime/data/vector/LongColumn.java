package io.github.sparkrsd.runtime.data.vector;

import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** A column of a type that fits in 64 bits. A double is stored as its raw bits. */
public final class LongColumn implements TypedColumn {
  public static final long MICROS_PER_SECOND = 1_000_000;

  private final ColumnType type;
  private final long[] values;
  private final boolean[] nulls;

  public LongColumn(ColumnType type, long[] values, boolean[] nulls) {
    this.type = type;
    this.values = values;
    this.nulls = nulls;
  }

  public static long encodeValue(Object value) {
    if (value instanceof Double number) {
      return Double.doubleToRawLongBits(number);
    } else if (value instanceof Boolean flag) {
      return flag ? 1 : 0;
    } else if (value instanceof LocalDate date) {
      return date.toEpochDay();
    } else if (value instanceof Instant time) {
      return time.getEpochSecond() * MICROS_PER_SECOND + time.getNano() / 1000;
    }
    return (Long) value;
  }

  @Override
  public boolean isNull(int row) {
    return nulls[row];
  }

  @Override
  public long getLong(int row) {
    return values[row];
  }

  @Override
  public double getDouble(int row) {
    return Double.longBitsToDouble(values[row]);
  }

  @Override
  public @Nullable Object getValue(int row) {
    if (nulls[row]) {
      return null;
    }
    long value = values[row];
    return switch (type) {
      case DOUBLE -> getDouble(row);
      case BOOLEAN -> value != 0;
      case DATE -> LocalDate.ofEpochDay(value);
      case TIMESTAMP -> Instant.EPOCH.plus(value, ChronoUnit.MICROS);
      default -> value;
    };
  }

  @Override
  public TypedColumn selectRows(int[] rows, int count) {
    LongColumn selected = new LongColumn(type, new long[count], new boolean[count]);
    for (int i = 0; i < count; i++) {
      selected.values[i] = values[rows[i]];
      selected.nulls[i] = nulls[rows[i]];
    }
    return selected;
  }

  @Override
  public long getRetainedBytes() {
    return 9L * values.length;
  }
}
