package io.github.sparkrsd.runtime.format.extract;

import io.github.sparkrsd.runtime.format.path.Step;
import java.util.Collections;
import java.util.List;

/**
 * The resolved row paths of a document.
 *
 * @param levels the row paths, from the top of the document
 * @param bases for each field, the level that a relative path starts from
 */
public record ResolvedRowPaths(List<List<Step>> levels, List<Integer> bases) {
  /** With every relative path starting from the first level. */
  static ResolvedRowPaths of(List<List<Step>> levels, int fields) {
    return new ResolvedRowPaths(levels, Collections.nCopies(fields, 0));
  }
}
