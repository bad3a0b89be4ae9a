/** The structure of sampled documents, as a tree of nodes. */
@NullMarked
package io.github.sparkrsd.runtime.format.schema;

import org.jspecify.annotations.NullMarked;
