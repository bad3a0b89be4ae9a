/** Parses row paths and column paths into steps and predicates. */
@NullMarked
package io.github.sparkrsd.runtime.format.path;

import org.jspecify.annotations.NullMarked;
