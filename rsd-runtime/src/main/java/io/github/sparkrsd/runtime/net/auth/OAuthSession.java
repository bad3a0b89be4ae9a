package io.github.sparkrsd.runtime.net.auth;

import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.common.io.FileAccess;
import io.github.sparkrsd.runtime.net.http.Idempotency;
import io.github.sparkrsd.runtime.net.keystore.KeyFileReader;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The tokens of one client at one token server. Callers hold {@link #lock}. */
final class OAuthSession {
  private static final Logger LOG = LoggerFactory.getLogger(OAuthSession.class);

  final Lock lock = new ReentrantLock();

  private final Map<String, AccessToken> accessByIdentity = new HashMap<>();
  private final Map<String, String> refreshByIdentity = new HashMap<>();

  /** Maps a rotated refresh token, which an option or a file may still hold, to its replacement. */
  private final Map<String, String> successors = new HashMap<>();

  private final Set<String> reusableRefreshTokens = new HashSet<>();
  private final Set<String> warnedIdentities = new HashSet<>();

  TokenProvider.Token getToken(OAuthConfig config, @Nullable String rejected, FileAccess files) {
    AccessToken cached = accessByIdentity.get(config.getIdentity());
    if (cached != null && cached.isUsable(rejected)) {
      return new TokenProvider.Token(cached.value(), cached.getValidMillis(), false);
    }
    // Read each time, since another job may have renewed the tokens.
    TokenFile file = new TokenFile(config, files);
    TokenFile.Content stored = file.readTokens();
    AccessToken candidate =
        stored.accessToken() != null
            ? stored.accessToken()
            : cached == null ? getSuppliedToken(config.settings()) : null;
    if (candidate != null && candidate.isUsable(rejected)) {
      return cacheToken(config, candidate, false);
    }
    return file.runLocked(
        () -> {
          // Another job may have renewed the tokens while this one waited for the lock.
          TokenFile.Content latest = file.readTokens();
          AccessToken renewed = latest.accessToken();
          if (renewed != null && renewed.isUsable(rejected)) {
            return cacheToken(config, renewed, false);
          }
          TokenEndpoint endpoint = new TokenEndpoint(config, KeyFileReader.of(files));
          return cacheToken(config, renewToken(config, file, latest, endpoint), true);
        });
  }

  private TokenProvider.Token cacheToken(OAuthConfig config, AccessToken token, boolean fresh) {
    accessByIdentity.put(config.getIdentity(), token);
    return new TokenProvider.Token(token.value(), token.getValidMillis(), fresh);
  }

  /** The token in OAuthAccessToken, or null if OAuthExpiresIn does not state its lifetime. */
  private static @Nullable AccessToken getSuppliedToken(Settings settings) {
    if (!settings.hasValue(AuthOptions.ACCESS_TOKEN)
        || settings.findValue(AuthOptions.EXPIRES_IN).orElse(0) <= 0) {
      return null;
    }
    return AccessToken.of(
        settings.getValue(AuthOptions.ACCESS_TOKEN).strip(),
        settings.findValue(AuthOptions.TOKEN_TIMESTAMP).orElseGet(System::currentTimeMillis),
        settings.getValue(AuthOptions.EXPIRES_IN));
  }

  private AccessToken renewToken(
      OAuthConfig config, TokenFile file, TokenFile.Content stored, TokenEndpoint endpoint) {
    String refreshToken = findLatestRefreshToken(config, stored);
    TokenEndpoint.TokenResponse tokenResponse = null;
    if (refreshToken != null) {
      // Checks that the file is writable before the refresh token is rotated. OAuthRefreshToken is
      // not stored: the file takes precedence, so a mistyped value would override its correction.
      file.writeTokens(new TokenFile.Content(null, stored.refreshToken()));
      tokenResponse = tryRefresh(config, refreshToken, endpoint, stored);
    }
    if (tokenResponse == null) {
      tokenResponse = endpoint.requestGrant();
    }
    String next =
        tokenResponse.refreshToken() != null ? tokenResponse.refreshToken() : refreshToken;
    if (next != null) {
      successors.remove(next);
      refreshByIdentity.put(config.getIdentity(), next);
      if (next.equals(refreshToken)) {
        reusableRefreshTokens.add(next);
      } else if (refreshToken != null) {
        successors.put(refreshToken, next);
        warnIfNotPersisted(config);
      }
    }
    file.writeTokens(new TokenFile.Content(tokenResponse.accessToken(), next));
    return tokenResponse.accessToken();
  }

  private @Nullable String findLatestRefreshToken(OAuthConfig config, TokenFile.Content stored) {
    String token =
        Optional.ofNullable(stored.refreshToken())
            .or(() -> config.settings().findValue(AuthOptions.REFRESH_TOKEN).map(String::strip))
            .orElse(refreshByIdentity.get(config.getIdentity()));
    while (token != null && successors.containsKey(token)) {
      token = successors.get(token);
    }
    return token;
  }

  /** Null if the refresh token is rejected and the first grant can be repeated. */
  private TokenEndpoint.@Nullable TokenResponse tryRefresh(
      OAuthConfig config, String token, TokenEndpoint endpoint, TokenFile.Content stored) {
    try {
      return endpoint.requestRefresh(
          token,
          reusableRefreshTokens.contains(token)
              ? Idempotency.IDEMPOTENT
              : Idempotency.NON_IDEMPOTENT);
    } catch (RsdException e) {
      if (config.canGrantWithoutRefreshToken() && e.isPermanent()) {
        return null;
      }
      throw e.isPermanent() ? e.mapDetail(text -> text + getRefreshHint(config, stored)) : e;
    }
  }

  private static String getRefreshHint(OAuthConfig config, TokenFile.Content stored) {
    if (config.findTokenFile().isEmpty()) {
      return " If the server takes each refresh token only once, get a new one and set OAuthSettingsLocation.";
    }
    return stored.refreshToken() == null
        ? ""
        : " The refresh token came from %s. To start from a new OAuthRefreshToken, delete that file."
            .formatted(config.findTokenFile().get());
  }

  private void warnIfNotPersisted(OAuthConfig config) {
    if (config.findTokenFile().isEmpty()
        && !config.canGrantWithoutRefreshToken()
        && warnedIdentities.add(config.getIdentity())) {
      LOG.warn(
          "The server replaced the refresh token, so OAuthRefreshToken may not work for the next job."
              + " Set OAuthSettingsLocation to a file that keeps the newest one.");
    }
  }
}
