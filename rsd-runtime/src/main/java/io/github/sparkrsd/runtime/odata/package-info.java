/** OData V4: generates tables from service metadata, and reads entity sets with pushdown. */
@NullMarked
package io.github.sparkrsd.runtime.odata;

import org.jspecify.annotations.NullMarked;
