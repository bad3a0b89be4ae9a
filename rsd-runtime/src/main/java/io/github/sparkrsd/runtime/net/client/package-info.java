/** The HTTP client on OkHttp: retries, redirects, proxies and TLS. */
@NullMarked
package io.github.sparkrsd.runtime.net.client;

import org.jspecify.annotations.NullMarked;
