/** The exception type, and helpers for error messages. */
@NullMarked
package io.github.sparkrsd.runtime.common.error;

import org.jspecify.annotations.NullMarked;
