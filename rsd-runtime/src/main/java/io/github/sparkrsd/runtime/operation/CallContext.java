package io.github.sparkrsd.runtime.operation;

import java.util.function.UnaryOperator;

/**
 * The script context of a call's inputs.
 *
 * @param missingInputHints maps the name of a missing input to a sentence that lists the items
 *     searched
 */
public record CallContext(OriginPolicy originPolicy, UnaryOperator<String> missingInputHints) {}
