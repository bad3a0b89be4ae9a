/** Servers and script helpers shared by tests and benchmarks. */
@NullMarked
package io.github.sparkrsd.testing;

import org.jspecify.annotations.NullMarked;
