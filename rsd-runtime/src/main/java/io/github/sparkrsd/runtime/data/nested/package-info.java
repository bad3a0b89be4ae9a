/** Shreds the JSON text of struct, array, map and variant columns into column vectors. */
@NullMarked
package io.github.sparkrsd.runtime.data.nested;

import org.jspecify.annotations.NullMarked;
