/** The operation interface: its inputs, its result batches and the state of a scan. */
@NullMarked
package io.github.sparkrsd.runtime.operation;

import org.jspecify.annotations.NullMarked;
