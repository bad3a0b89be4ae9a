/** The declaration, parsing and lookup of options. */
@NullMarked
package io.github.sparkrsd.runtime.common.config;

import org.jspecify.annotations.NullMarked;
