/** The syntax tree of an RSD script, and its table description. */
@NullMarked
package io.github.sparkrsd.runtime.language.script;

import org.jspecify.annotations.NullMarked;
