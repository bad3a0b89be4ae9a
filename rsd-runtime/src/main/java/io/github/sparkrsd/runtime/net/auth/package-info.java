/** Authentication schemes, and the OAuth tokens that one JVM manages for all tasks. */
@NullMarked
package io.github.sparkrsd.runtime.net.auth;

import org.jspecify.annotations.NullMarked;
