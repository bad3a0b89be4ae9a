/** Tracks untrusted text, and escapes it in URLs and request bodies. */
@NullMarked
package io.github.sparkrsd.runtime.operation.taint;

import org.jspecify.annotations.NullMarked;
