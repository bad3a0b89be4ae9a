/** Shared utilities: threads, bounded caches and logging. */
@NullMarked
package io.github.sparkrsd.runtime.common.util;

import org.jspecify.annotations.NullMarked;
