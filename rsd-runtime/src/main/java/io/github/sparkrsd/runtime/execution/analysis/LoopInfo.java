package io.github.sparkrsd.runtime.execution.analysis;

import io.github.sparkrsd.runtime.language.script.AttributeName;
import io.github.sparkrsd.runtime.operation.Invocation;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The analysis result for one call or enum.
 *
 * @param serialReason why its iterations must run serially, or null if they are independent
 * @param hasCalls whether an iteration calls an operation, so that concurrency is useful
 * @param usesRowIndex whether its body depends on a row's index, so that it requires all rows
 * @param receivesFilters whether the table's rows come from this call's resource
 * @param isPageLoop whether it is an enum over the pages that the preceding call counted
 * @param fetchesCountedPage whether it is the call inside such an enum
 * @param producesTableRows whether an empty result can end the {@code rows@next} iterations
 * @param isInvariant whether it is invariant across {@code rows@next} iterations, so that its rows
 *     do not indicate more data
 * @param readPatterns the patterns of the names that an iteration reads
 */
public record LoopInfo(
    @Nullable String serialReason,
    boolean hasCalls,
    boolean usesRowIndex,
    boolean receivesFilters,
    boolean isPageLoop,
    boolean fetchesCountedPage,
    boolean producesTableRows,
    boolean isInvariant,
    Set<String> readPatterns,
    Invocation.CallTraits callTraits) {

  public boolean isParallelizable() {
    return serialReason == null && hasCalls;
  }

  public boolean readsKey(String key) {
    return readPatterns.contains(key)
        || readPatterns.stream().anyMatch(pattern -> AttributeName.matchesPattern(pattern, key));
  }
}
