/** An API of prepared responses, served by a process of its own. */
@NullMarked
package io.github.sparkrsd.benchmarks.server;

import org.jspecify.annotations.NullMarked;
