/**
 * Binds script inputs from joins, subqueries and casts. Only this package uses the internals of
 * Spark's optimizer; if they are incompatible, the other packages still work.
 */
@NullMarked
package io.github.sparkrsd.catalyst;

import org.jspecify.annotations.NullMarked;
