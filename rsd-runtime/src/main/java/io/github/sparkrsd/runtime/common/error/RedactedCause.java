package io.github.sparkrsd.runtime.common.error;

import org.jspecify.annotations.Nullable;

/**
 * The type and stack trace of a cause. Its message and suppressed exceptions are omitted: a
 * library's message may quote a URL or a response, and Spark logs the whole chain.
 */
final class RedactedCause extends Exception {
  private static final long serialVersionUID = 1L;

  /** Also ends a cyclic chain. */
  private static final int MAX_DEPTH = 16;

  private final Class<? extends Throwable> type;

  private RedactedCause(Throwable original, int depth) {
    super(null, copyChain(original.getCause(), depth + 1), false, true);
    type = original instanceof RedactedCause redacted ? redacted.type : original.getClass();
    setStackTrace(original.getStackTrace());
  }

  static RedactedCause of(Throwable original) {
    return new RedactedCause(original, 0);
  }

  private static @Nullable RedactedCause copyChain(@Nullable Throwable original, int depth) {
    return original == null || depth == MAX_DEPTH ? null : new RedactedCause(original, depth);
  }

  boolean containsType(Class<? extends Throwable> expected) {
    return expected.isAssignableFrom(type)
        || (getCause() instanceof RedactedCause next && next.containsType(expected));
  }

  @Override
  public String getMessage() {
    return type.getName();
  }
}
