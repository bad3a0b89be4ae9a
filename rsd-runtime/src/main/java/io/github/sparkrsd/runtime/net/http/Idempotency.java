package io.github.sparkrsd.runtime.net.http;

/** Whether the server may safely process a request twice. */
public enum Idempotency {
  IDEMPOTENT,
  /** Sent again only if it certainly had no effect: after 429, 401 or a failure to connect. */
  NON_IDEMPOTENT
}
