/** HTTP requests, responses and options, and the client interface. */
@NullMarked
package io.github.sparkrsd.runtime.net.http;

import org.jspecify.annotations.NullMarked;
