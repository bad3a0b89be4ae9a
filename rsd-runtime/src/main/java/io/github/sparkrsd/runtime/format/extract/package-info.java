/** The compiled path tree, and the assembly of matched values into rows. */
@NullMarked
package io.github.sparkrsd.runtime.format.extract;

import org.jspecify.annotations.NullMarked;
