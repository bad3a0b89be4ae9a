/** Scans and streams: from Spark's pushdown to column vectors. */
@NullMarked
package io.github.sparkrsd.read;

import org.jspecify.annotations.NullMarked;
