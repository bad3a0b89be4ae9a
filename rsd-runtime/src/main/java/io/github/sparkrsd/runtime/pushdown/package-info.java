/** Scan specifications, and the pushdown of conditions and join keys to script inputs. */
@NullMarked
package io.github.sparkrsd.runtime.pushdown;

import org.jspecify.annotations.NullMarked;
