package io.github.sparkrsd.rpc;

import io.github.sparkrsd.runtime.common.io.ColumnMatches;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Merges the column matches of the tasks of one stage, since each sees only some rows. */
final class UnmatchedColumnLog {
  private static final Logger LOG = LoggerFactory.getLogger(UnmatchedColumnLog.class);

  private final ColumnMatches total = new ColumnMatches();
  private final Set<Integer> finishedPartitions = new HashSet<>();

  /** Returns the number of unmatched columns to the last partition, and 0 to the others. */
  synchronized int addPartition(int index, int partitionCount, ColumnMatches matches) {
    matches.addTo(total);
    if (!finishedPartitions.add(index) || finishedPartitions.size() != partitionCount) {
      return 0;
    }
    List<String> warnings = total.getWarnings();
    warnings.forEach(LOG::warn);
    return warnings.size();
  }
}
