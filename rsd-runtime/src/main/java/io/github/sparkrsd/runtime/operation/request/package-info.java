/** Builds the HTTP request and the record extractor from the inputs of a call. */
@NullMarked
package io.github.sparkrsd.runtime.operation.request;

import org.jspecify.annotations.NullMarked;
