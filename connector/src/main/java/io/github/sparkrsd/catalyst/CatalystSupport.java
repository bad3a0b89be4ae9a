package io.github.sparkrsd.catalyst;

import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Installs {@code BindingRule}; logs a warning on {@link LinkageError}. References no optimizer
 * class itself.
 */
public final class CatalystSupport {
  private static final Logger LOG = LoggerFactory.getLogger(CatalystSupport.class);
  private static final AtomicBoolean WARNED = new AtomicBoolean();

  private CatalystSupport() {}

  /** Adds the rule to the active session if it is absent. */
  public static void installRule() {
    try {
      BindingRule.installRule();
    } catch (LinkageError e) {
      warnIncompatible(e);
    }
  }

  static void warnIncompatible(LinkageError cause) {
    if (!WARNED.getAndSet(true)) {
      LOG.warn(
          "The optimizer is not binary compatible with Apache Spark 3.5 and 4.0, so joins, subqueries and casts cannot supply inputs."
              + " Literal filters and input.* options still do.",
          cause);
    }
  }
}
