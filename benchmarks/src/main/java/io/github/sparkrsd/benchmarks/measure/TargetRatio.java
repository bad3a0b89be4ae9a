package io.github.sparkrsd.benchmarks.measure;

import java.math.BigDecimal;
import java.util.Locale;

/** The target for the ratio between the connector's time and a baseline. */
public record TargetRatio(Kind kind, double ratio) {
  /** Whether the ratio is a minimum speedup or a maximum relative time. */
  public enum Kind {
    SPEED,
    TIME
  }

  public static TargetRatio ofMinSpeed(double ratio) {
    return new TargetRatio(Kind.SPEED, ratio);
  }

  public static TargetRatio ofMaxTime(double ratio) {
    return new TargetRatio(Kind.TIME, ratio);
  }

  boolean isMet(double connectorSeconds, double baselineSeconds) {
    return kind == Kind.SPEED
        ? baselineSeconds / connectorSeconds >= ratio
        : connectorSeconds / baselineSeconds <= ratio;
  }

  String describeRatio(double connectorSeconds, double baselineSeconds) {
    return kind == Kind.SPEED
        ? String.format(Locale.ROOT, "%.2fx the speed", baselineSeconds / connectorSeconds)
        : String.format(Locale.ROOT, "%.2fx the time", connectorSeconds / baselineSeconds);
  }

  String describeTarget() {
    return (kind == Kind.SPEED ? "at least " : "at most ")
        + BigDecimal.valueOf(ratio).stripTrailingZeros().toPlainString()
        + "x";
  }
}
