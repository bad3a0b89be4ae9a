package io.github.sparkrsd.catalyst;

import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.storage.StorageLevel;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one scan, stored on the executors in memory and on disk. One job loads every
 * partition before any is consumed, because concurrent jobs could each compute the same partition.
 */
final class RowCache {
  private final QueryState query;
  private final String tableName;
  private final Object lock;
  private @Nullable RDD<InternalRow> rows;

  /** Caches with the same {@code lock} load one at a time. */
  RowCache(QueryState query, String tableName, Object lock) {
    this.lock = lock;
    this.query = query;
    this.tableName = tableName;
  }

  RDD<InternalRow> getOrLoadRows(SparkPlan scan) {
    synchronized (lock) {
      if (rows == null) {
        rows = loadRows(scan);
      }
      return rows;
    }
  }

  private RDD<InternalRow> loadRows(SparkPlan scan) {
    RowBlocks codec = new RowBlocks(scan.schema(), tableName);
    JavaRDD<byte[]> blocks =
        scan.execute()
            .toJavaRDD()
            .mapPartitionsWithIndex(codec::encodeRows, false)
            .setName("rsd rows of " + tableName)
            .persist(StorageLevel.MEMORY_AND_DISK());
    try {
      codec.setExpectedChecksums(
          blocks
              .mapPartitions(partition -> List.of(RowBlocks.computeChecksum(partition)).iterator())
              .collect());
    } catch (Throwable e) { // Spark throws checked exceptions that it does not declare.
      blocks.unpersist(false);
      throw e;
    }
    query.releaseAfterQuery(() -> blocks.unpersist(false));
    return blocks.flatMap(codec::decodeRows).rdd().retag(InternalRow.class);
  }
}
