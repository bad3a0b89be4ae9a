/** The built-in operations that a script can call. */
@NullMarked
package io.github.sparkrsd.runtime.operation.builtin;

import org.jspecify.annotations.NullMarked;
