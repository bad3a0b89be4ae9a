/** File access, response bodies, text decoding and metrics. */
@NullMarked
package io.github.sparkrsd.runtime.common.io;

import org.jspecify.annotations.NullMarked;
