/** Infers tables and column types from sampled documents. */
@NullMarked
package io.github.sparkrsd.runtime.schema.discovery;

import org.jspecify.annotations.NullMarked;
