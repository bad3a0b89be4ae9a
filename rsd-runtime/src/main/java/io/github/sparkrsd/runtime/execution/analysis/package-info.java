/** Determines statically which loops of a script have independent iterations. */
@NullMarked
package io.github.sparkrsd.runtime.execution.analysis;

import org.jspecify.annotations.NullMarked;
