/** Seeded rows in several schemas and encodings, and the checksum that a read must match. */
@NullMarked
package io.github.sparkrsd.benchmarks.data;

import org.jspecify.annotations.NullMarked;
