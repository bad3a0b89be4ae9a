/** The formatters that follow a pipe in a bracket expression, in one class per category. */
@NullMarked
package io.github.sparkrsd.runtime.language.formatter;

import org.jspecify.annotations.NullMarked;
