/** The supported formats, their options and limits, and the specification of the rows to read. */
@NullMarked
package io.github.sparkrsd.runtime.format;

import org.jspecify.annotations.NullMarked;
