package io.github.sparkrsd.runtime.execution.plan;

import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The work of one task. */
public final class Partition implements Serializable {
  private static final long serialVersionUID = 1L;

  @SuppressWarnings("serial")
  public // An immutable list of serializable units.
  final List<WorkUnit> units;

  /** This task's share of the scan's limit on unused speculative requests. */
  public final int prefetchCredit;

  /** Null after serialization, until {@link #withPlanReader} supplies another. */
  private final transient @Nullable PlanReader planReader;

  Partition(List<WorkUnit> units, int prefetchCredit, PlanReader planReader) {
    this.units = List.copyOf(units);
    this.prefetchCredit = prefetchCredit;

    this.planReader = planReader;
  }

  /** For a deserialized partition: {@code reader} reaches the {@link PlanStore} of its plan. */
  public Partition withPlanReader(PlanReader reader) {
    return new Partition(units, prefetchCredit, reader);
  }

  public PlanReader getPlanReader() {
    return Objects.requireNonNull(planReader, "The partition has no PlanReader");
  }

  /** Omits the contents, which may include secrets. */
  @Override
  public String toString() {
    return "Partition";
  }
}
