/** Detects an API's paging from its description, a sample response, or both. */
@NullMarked
package io.github.sparkrsd.runtime.schema.paging;

import org.jspecify.annotations.NullMarked;
