/** Date parsing and formatting: .NET patterns, and formats recognized without a pattern. */
@NullMarked
package io.github.sparkrsd.runtime.data.time;

import org.jspecify.annotations.NullMarked;
