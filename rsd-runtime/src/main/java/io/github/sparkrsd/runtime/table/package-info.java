/** From the options of a read to the script that it runs. */
@NullMarked
package io.github.sparkrsd.runtime.table;

import org.jspecify.annotations.NullMarked;
