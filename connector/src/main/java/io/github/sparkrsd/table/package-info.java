/** Opens scripts as Spark tables. */
@NullMarked
package io.github.sparkrsd.table;

import org.jspecify.annotations.NullMarked;
