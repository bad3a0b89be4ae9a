/** The paging options, and the request parameters that select a page. */
@NullMarked
package io.github.sparkrsd.runtime.operation.paging.config;

import org.jspecify.annotations.NullMarked;
