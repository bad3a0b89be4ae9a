/** JMH benchmarks of the hot loops. Every score is per row. */
@NullMarked
package io.github.sparkrsd.benchmarks.micro;

import org.jspecify.annotations.NullMarked;
