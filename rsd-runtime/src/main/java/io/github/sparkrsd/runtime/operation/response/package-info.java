/** Classifies a response or a file as rows, an empty result or an error. */
@NullMarked
package io.github.sparkrsd.runtime.operation.response;

import org.jspecify.annotations.NullMarked;
