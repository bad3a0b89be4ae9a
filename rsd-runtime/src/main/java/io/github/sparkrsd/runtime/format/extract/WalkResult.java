package io.github.sparkrsd.runtime.format.extract;

import java.util.Map;
import java.util.Set;

/**
 * The result of one walk over a document, with the range of bytes that hold its rows.
 *
 * @param listPaths the paths of the scopes that were arrays or repeated elements
 */
public record WalkResult(
    long elementCount,
    Map<String, Long> lengths,
    Set<String> listPaths,
    boolean rowPathFound,
    Map<String, String> statusFields,
    Map<String, String> values,
    long rowsStart,
    long rowsEnd) {}
