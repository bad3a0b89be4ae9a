/** Writes table definitions as RSD text. */
@NullMarked
package io.github.sparkrsd.runtime.schema.codegen;

import org.jspecify.annotations.NullMarked;
