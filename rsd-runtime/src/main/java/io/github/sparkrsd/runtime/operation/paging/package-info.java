/** Reads a resource page by page, with prefetching, and checks that no row is lost. */
@NullMarked
package io.github.sparkrsd.runtime.operation.paging;

import org.jspecify.annotations.NullMarked;
