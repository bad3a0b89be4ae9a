/** Runs a compiled script: items, expressions, statements and the rows that it pushes. */
@NullMarked
package io.github.sparkrsd.runtime.execution.interpreter;

import org.jspecify.annotations.NullMarked;
