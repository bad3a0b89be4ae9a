/** Reads the rows of a document: selects the parser and resolves the row paths. */
@NullMarked
package io.github.sparkrsd.runtime.format.reader;

import org.jspecify.annotations.NullMarked;
