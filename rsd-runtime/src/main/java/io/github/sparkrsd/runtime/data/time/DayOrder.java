package io.github.sparkrsd.runtime.data.time;

/** Which number comes first in a date such as 01/02/2024. */
public enum DayOrder {
  DAY_FIRST,
  MONTH_FIRST;

  @Override
  public String toString() {
    return this == DAY_FIRST ? "day-first" : "month-first";
  }
}
