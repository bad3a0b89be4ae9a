package io.github.sparkrsd.runtime.net.auth;

import io.github.sparkrsd.runtime.common.config.Settings;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Provides OAuth access tokens to a task. */
@FunctionalInterface
public interface TokenProvider {
  /**
   * An access token.
   *
   * @param validMillis the time that is left, not a deadline, as the clocks of a cluster differ
   * @param fresh whether it was granted for this call, and so cannot have expired
   */
  record Token(String value, long validMillis, boolean fresh) implements Serializable {
    @Override
    public String toString() {
      return "Token";
    }
  }

  /**
   * The current token for these options, which is renewed first if it has expired.
   *
   * @param rejected a token that the API has just rejected; renewed only if it is still the current
   *     one
   */
  Token getToken(Settings settings, @Nullable String rejected);
}
