/** Compiles the body of a call to operations on the text columns of a batch. */
@NullMarked
package io.github.sparkrsd.runtime.execution.vector;

import org.jspecify.annotations.NullMarked;
