package io.github.sparkrsd.runtime.net.auth;

import io.github.sparkrsd.runtime.common.config.Option;
import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.net.client.Signer;
import io.github.sparkrsd.runtime.net.http.HttpOptions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import okio.ByteString;

/** The OAuth configuration derived from the options. */
public record OAuthConfig(Settings settings) {
  private static final List<Option<?>> IDENTITY =
      List.of(
          AuthOptions.ACCESS_TOKEN_URL,
          AuthOptions.REFRESH_TOKEN_URL,
          AuthOptions.CLIENT_ID,
          AuthOptions.CLIENT_SECRET,
          AuthOptions.USER,
          AuthOptions.PASSWORD,
          AuthOptions.ACCESS_TOKEN,
          AuthOptions.REFRESH_TOKEN,
          AuthOptions.SCOPE,
          AuthOptions.PARAMS,
          AuthOptions.SETTINGS_LOCATION,
          AuthOptions.JWT_CERT,
          AuthOptions.JWT_CERT_SUBJECT,
          AuthOptions.JWT_HMAC_KEY,
          AuthOptions.JWT_ISSUER,
          AuthOptions.JWT_SUBJECT,
          AuthOptions.JWT_AUDIENCE,
          HttpOptions.SSL_CLIENT_CERT);
  private static final Pattern COMMA_BEFORE_NAME = Pattern.compile(",(?=\\s*[\\w.\\[\\]#-]+\\s*=)");

  public OAuthConfig {
    String version = settings.getValue(AuthOptions.VERSION).strip();
    if (!version.startsWith("2")) {
      throw RsdException.ofFatal("OAuthVersion " + version + " is not supported; only 2.0 is.");
    }
  }

  public static boolean isImplied(Settings settings) {
    return settings.hasValue(AuthOptions.ACCESS_TOKEN) || hasTokenUrl(settings);
  }

  private static boolean hasTokenUrl(Settings settings) {
    return settings.hasValue(AuthOptions.ACCESS_TOKEN_URL)
        || settings.hasValue(AuthOptions.REFRESH_TOKEN_URL);
  }

  /** False if {@code OAuthAccessToken} is the only available token. */
  public boolean obtainsTokens() {
    if (settings.findValue(AuthOptions.INITIATE).orElse(null) == AuthOptions.InitiateMode.OFF) {
      return false;
    }
    boolean renewable =
        canGrantWithoutRefreshToken()
            || settings.hasValue(AuthOptions.REFRESH_TOKEN)
            || findTokenFile().isPresent();
    return !settings.hasValue(AuthOptions.ACCESS_TOKEN) || (renewable && hasTokenUrl(settings));
  }

  AuthOptions.GrantType getGrantType() {
    return switch (settings.getValue(AuthOptions.AUTH_SCHEME)) {
      case OAUTH_CLIENT -> AuthOptions.GrantType.CLIENT;
      case OAUTH_PASSWORD -> AuthOptions.GrantType.PASSWORD;
      case OAUTH_JWT -> AuthOptions.GrantType.JWT;
      default -> settings.getValue(AuthOptions.GRANT_TYPE);
    };
  }

  /** Whether the grant type can obtain a token without a refresh token. */
  boolean canGrantWithoutRefreshToken() {
    return getGrantType() != AuthOptions.GrantType.CODE;
  }

  Optional<String> findTokenFile() {
    return settings
        .findValue(AuthOptions.SETTINGS_LOCATION)
        .map(String::strip)
        .filter(path -> !path.regionMatches(true, 0, "memory:", 0, 7));
  }

  Option<String> getRefreshUrlOption() {
    return settings.hasValue(AuthOptions.REFRESH_TOKEN_URL)
        ? AuthOptions.REFRESH_TOKEN_URL
        : AuthOptions.ACCESS_TOKEN_URL;
  }

  /** Equal for options that may share an access token. */
  public String getIdentity() {
    return getGrantType() + computeFingerprint(IDENTITY);
  }

  String computeFingerprint(List<Option<?>> options) {
    String values =
        options.stream()
            .map(option -> Objects.requireNonNullElse(settings.getRawValue(option.name()), ""))
            .collect(Collectors.joining("\0"));
    return ByteString.encodeUtf8(values).sha256().hex();
  }

  public Signer createBearerSigner(String token) {
    String prefix = settings.getValue(AuthOptions.HEADER_PREFIX).strip() + " ";
    // The supplied token may already start with the prefix.
    return Signer.ofAuthorization(token.startsWith(prefix) ? token : prefix + token);
  }

  /** An option of the form {@code a=1,b=2}. */
  Map<String, String> parsePairs(Option<String> option) {
    Map<String, String> pairs = new LinkedHashMap<>();
    settings.findValue(option).stream()
        .flatMap(COMMA_BEFORE_NAME::splitAsStream)
        .forEach(
            pair -> {
              String[] parts = pair.split("=", 2);
              if (parts.length < 2) {
                throw RsdException.ofFatal(
                    "Option "
                        + option.name()
                        + " is malformed: expected name=value pairs, separated by commas.");
              }
              pairs.put(parts[0].strip(), parts[1].strip());
            });
    return pairs;
  }
}
