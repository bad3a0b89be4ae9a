package io.github.sparkrsd.runtime.net.auth;

import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.common.io.FileAccess;
import io.github.sparkrsd.runtime.common.util.Threads;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Obtains and renews tokens for one job. The tokens belong to the JVM and serve later jobs too,
 * while a rejection is remembered only here: a wrong password is tried once for each job.
 */
public final class TokenManager implements TokenProvider {
  private static final Map<String, OAuthSession> SESSIONS = new ConcurrentHashMap<>();

  private final FileAccess files;
  private final Map<String, RsdException> permanentErrors = new ConcurrentHashMap<>();

  public TokenManager(FileAccess files) {
    this.files = files;
  }

  @Override
  public Token getToken(Settings settings, @Nullable String rejected) {
    OAuthConfig config = new OAuthConfig(settings);
    OAuthSession session =
        SESSIONS.computeIfAbsent(
            config.computeFingerprint(List.of(config.getRefreshUrlOption(), AuthOptions.CLIENT_ID)),
            unused -> new OAuthSession());
    Threads.acquireLock(session.lock);
    try {
      RsdException error = permanentErrors.get(config.getIdentity());
      if (error != null) {
        throw error;
      }
      try {
        return session.getToken(config, rejected, files);
      } catch (RsdException e) {
        if (e.isPermanent()) {
          permanentErrors.put(config.getIdentity(), e);
        }
        throw e;
      }
    } finally {
      session.lock.unlock();
    }
  }
}
