/**
 * State that the tasks of a scan share through the driver: permits, tokens, responses and failures.
 */
@NullMarked
package io.github.sparkrsd.rpc;

import org.jspecify.annotations.NullMarked;
