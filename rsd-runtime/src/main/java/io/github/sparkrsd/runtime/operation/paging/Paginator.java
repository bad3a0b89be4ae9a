package io.github.sparkrsd.runtime.operation.paging;

import io.github.sparkrsd.runtime.operation.Operation;
import io.github.sparkrsd.runtime.operation.OperationBatch;
import java.util.List;
import java.util.function.Consumer;

/** Requests the pages of one call in one paging style. */
public interface Paginator {
  /** Emits the rows in order: all of them, or those of the call's slice. */
  void readPages(Consumer<OperationBatch> rows);

  /** Splits the pages into at most {@code maxCount} slices, on the driver; none if it cannot. */
  default List<Operation.Slice> splitPages(int maxCount) {
    return List.of();
  }
}
