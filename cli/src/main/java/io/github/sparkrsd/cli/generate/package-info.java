/** Writes RSD files from a sample response or from an API specification. */
@NullMarked
package io.github.sparkrsd.cli.generate;

import org.jspecify.annotations.NullMarked;
