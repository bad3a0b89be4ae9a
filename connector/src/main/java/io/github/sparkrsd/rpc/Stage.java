package io.github.sparkrsd.rpc;

import java.io.Serializable;
import org.apache.spark.TaskContext;

/**
 * The Spark stage whose tasks share a failure. Each action has new stages, even if it reuses a
 * scan.
 */
record Stage(int id) implements Serializable {
  /** Work on the driver, outside any task. */
  static final Stage PLANNING = new Stage(-1);

  static Stage getCurrent() {
    TaskContext task = TaskContext.get();
    return task == null ? PLANNING : new Stage(task.stageId());
  }
}
