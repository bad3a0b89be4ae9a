/** Parses RSD text into a syntax tree. */
@NullMarked
package io.github.sparkrsd.runtime.language.script.parse;

import org.jspecify.annotations.NullMarked;
