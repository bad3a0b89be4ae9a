package io.github.sparkrsd.read;

import io.github.sparkrsd.files.SparkFiles;
import io.github.sparkrsd.rpc.ScanHandle;
import io.github.sparkrsd.runtime.execution.plan.Partition;
import io.github.sparkrsd.runtime.pushdown.ScanSpec;
import org.apache.spark.sql.connector.read.InputPartition;

/** The serializable input of one task. */
record RsdPartition(
    ScanSpec query,
    Partition work,
    ScanHandle scanHandle,
    SparkFiles files,
    int index,
    int partitionCount)
    implements InputPartition {

  /** Omits {@code work}, which may contain tokens. */
  @Override
  public String toString() {
    return "Partition of " + query.source().name();
  }
}
