/** Limits the rate and concurrency of requests, and adapts to rate limit headers. */
@NullMarked
package io.github.sparkrsd.runtime.net.ratelimit;

import org.jspecify.annotations.NullMarked;
