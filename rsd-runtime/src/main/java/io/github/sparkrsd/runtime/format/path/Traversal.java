package io.github.sparkrsd.runtime.format.path;

import java.util.List;

/** Which elements of an array a step without an index visits. */
public enum Traversal {
  /** The first. An array at the last step is one value. */
  FIRST,
  /** All. An array at the last step is one value. */
  ANY,
  /** All, also at the last step. */
  EVERY;

  public static Traversal ofEveryMatch(List<Step> steps) {
    return !steps.isEmpty() && steps.get(steps.size() - 1).starCount() > 0 ? EVERY : ANY;
  }
}
