/** Byte-level scanning and buffering of UTF-8 text, for the fast paths of the parsers. */
@NullMarked
package io.github.sparkrsd.runtime.format.scan;

import org.jspecify.annotations.NullMarked;
