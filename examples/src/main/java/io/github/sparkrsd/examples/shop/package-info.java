/** A synthetic shop and its web API, which needs nothing but a JDK. */
@NullMarked
package io.github.sparkrsd.examples.shop;

import org.jspecify.annotations.NullMarked;
