/** Column vectors and row batches, as raw text and as typed values. */
@NullMarked
package io.github.sparkrsd.runtime.data.vector;

import org.jspecify.annotations.NullMarked;
