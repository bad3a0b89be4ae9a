/** Parses XML against the path tree. */
@NullMarked
package io.github.sparkrsd.runtime.format.xml;

import org.jspecify.annotations.NullMarked;
