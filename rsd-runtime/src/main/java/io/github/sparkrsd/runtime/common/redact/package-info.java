/** Which names and values are secret, and their removal from text and URLs. */
@NullMarked
package io.github.sparkrsd.runtime.common.redact;

import org.jspecify.annotations.NullMarked;
