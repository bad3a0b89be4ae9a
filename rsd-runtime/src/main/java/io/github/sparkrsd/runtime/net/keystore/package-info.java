/** Loads private keys and certificates from PEM text and key stores. */
@NullMarked
package io.github.sparkrsd.runtime.net.keystore;

import org.jspecify.annotations.NullMarked;
