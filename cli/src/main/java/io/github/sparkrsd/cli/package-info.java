/** The command line. */
@NullMarked
package io.github.sparkrsd.cli;

import org.jspecify.annotations.NullMarked;
