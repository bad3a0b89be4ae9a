/** Inserts, updates, deletes and procedure calls through a script's own blocks. */
@NullMarked
package io.github.sparkrsd.runtime.write;

import org.jspecify.annotations.NullMarked;
