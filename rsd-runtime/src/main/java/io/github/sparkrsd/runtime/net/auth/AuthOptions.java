package io.github.sparkrsd.runtime.net.auth;

import io.github.sparkrsd.runtime.common.config.Option;
import io.github.sparkrsd.runtime.net.keystore.KeyMaterial;

/** The authentication options, under CData's names. */
public final class AuthOptions {
  /** The supported values of {@code AuthScheme}. */
  public enum Scheme {
    AUTO,
    NONE,
    API_KEY,
    BASIC,
    DIGEST,
    BEARER,
    SSL,
    OAUTH,
    OAUTH_CLIENT,
    OAUTH_PASSWORD,
    OAUTH_JWT
  }

  /** Whether tokens may be requested. */
  public enum InitiateMode {
    OFF,
    REFRESH,
    GETANDREFRESH
  }

  /** How the first token is obtained. With {@code CODE} the user has done that. */
  public enum GrantType {
    CODE,
    CLIENT,
    PASSWORD,
    JWT
  }

  /** Whether the client ID and secret are sent in the form or in a Basic header. */
  public enum ClientMode {
    POST,
    BASIC
  }

  /** The algorithms that can sign a JWT. */
  public enum JwtAlgorithm {
    RS256,
    RS384,
    RS512,
    ES256,
    ES384,
    ES512,
    HS256,
    HS384,
    HS512
  }

  public static final Option<Scheme> AUTH_SCHEME =
      Option.ofEnum(
          "AuthScheme",
          "Auto",
          Scheme.class,
          "`None`, `APIKey`, `Basic`, `Digest`, `Bearer`, `SSL`, `OAuth`, `OAuthClient`, `OAuthPassword` or `OAuthJWT`. `Auto` is `OAuth` if a token or a token URL is given, else `None`.");
  public static final Option<String> USER =
      Option.ofSecret("User", "The user for Basic, Digest and the password grant.");
  public static final Option<String> PASSWORD =
      Option.ofSecret("Password", "The password of `User`.");
  public static final Option<String> HEADER_PREFIX =
      Option.ofText(
          "AuthorizationHeaderPrefix",
          "Bearer",
          "The word before a token in the `Authorization` header.");
  public static final Option<InitiateMode> INITIATE =
      Option.ofEnum(
          "InitiateOAuth",
          null,
          InitiateMode.class,
          "`OFF` uses `OAuthAccessToken` as given; `REFRESH` and `GETANDREFRESH` obtain and renew tokens. By default they are renewed if a token URL is given.");
  public static final Option<String> VERSION = Option.ofText("OAuthVersion", "2.0", "Only `2.0`.");
  public static final Option<GrantType> GRANT_TYPE =
      Option.ofEnum(
          "OAuthGrantType",
          "CODE",
          GrantType.class,
          "`CLIENT`, `PASSWORD`, `JWT`, or `CODE` for a refresh token that you already have.");
  public static final Option<String> CLIENT_ID =
      Option.ofSecret("OAuthClientId", "The application's ID.");
  public static final Option<String> CLIENT_SECRET =
      Option.ofSecret("OAuthClientSecret", "The application's secret.");
  public static final Option<ClientMode> CLIENT_MODE =
      Option.ofEnum(
          "OAuthPasswordGrantMode",
          "Post",
          ClientMode.class,
          "Sends the application's ID and secret in the form (`Post`) or in a `Basic` header, for every grant.");
  public static final Option<String> ACCESS_TOKEN_URL =
      Option.ofSecret("OAuthAccessTokenURL", "The URL that grants tokens.");
  public static final Option<String> REFRESH_TOKEN_URL =
      Option.ofSecret(
          "OAuthRefreshTokenURL",
          "The URL that takes refresh tokens. By default `OAuthAccessTokenURL`.");
  public static final Option<String> ACCESS_TOKEN =
      Option.ofSecret("OAuthAccessToken", "An access token. On its own, a bearer token.");
  public static final Option<String> REFRESH_TOKEN =
      Option.ofSecret("OAuthRefreshToken", "A refresh token.");
  public static final Option<Integer> EXPIRES_IN =
      Option.ofInteger(
          "OAuthExpiresIn", null, -1, "The lifetime of `OAuthAccessToken`, in seconds.");
  public static final Option<Long> TOKEN_TIMESTAMP =
      new Option<>(
          "OAuthTokenTimestamp",
          null,
          "When `OAuthAccessToken` was issued, in epoch milliseconds.",
          false,
          text -> Long.valueOf(text.strip()));
  public static final Option<String> PARAMS =
      Option.ofSecret("OAuthParams", "More parameters for token requests, as `a=1,b=2`.");
  public static final Option<String> SCOPE = Option.ofText("Scope", null, "The scope to request.");
  public static final Option<String> SETTINGS_LOCATION =
      Option.ofText(
          "OAuthSettingsLocation",
          null,
          "A file, on any Hadoop file system, that keeps the newest tokens between jobs.");
  public static final Option<String> JWT_CERT =
      Option.ofSecret(
          "OAuthJWTCert", "The key that signs the JWT: a PKCS #12, JKS or PEM file, or PEM text.");
  public static final Option<KeyMaterial.Type> JWT_CERT_TYPE =
      Option.ofEnum(
          "OAuthJWTCertType",
          "PFXFILE",
          KeyMaterial.Type.class,
          "As `SSLClientCertType`, for `OAuthJWTCert`.");
  public static final Option<String> JWT_CERT_PASSWORD =
      Option.ofSecret("OAuthJWTCertPassword", "The password of `OAuthJWTCert`.");
  public static final Option<String> JWT_CERT_SUBJECT =
      Option.ofText("OAuthJWTCertSubject", "*", "As `SSLClientCertSubject`, for `OAuthJWTCert`.");
  public static final Option<String> JWT_ISSUER =
      Option.ofText("OAuthJWTIssuer", null, "The `iss` claim. By default `OAuthClientId`.");
  public static final Option<String> JWT_SUBJECT =
      Option.ofText("OAuthJWTSubject", null, "The `sub` claim.");
  public static final Option<String> JWT_AUDIENCE =
      Option.ofText(
          "OAuthJWTAudience",
          null,
          "The `aud` claim, separated by spaces. By default `OAuthAccessTokenURL`.");
  public static final Option<Integer> JWT_VALIDITY =
      Option.ofInteger("OAuthJWTValidityTime", "3600", 1, "The JWT's lifetime, in seconds.");
  public static final Option<JwtAlgorithm> JWT_ALGORITHM =
      Option.ofEnum(
          "OAuthJWTEncryption",
          "RS256",
          JwtAlgorithm.class,
          "The signature: `RS`, `ES` or `HS`, with 256, 384 or 512.");
  public static final Option<String> JWT_HMAC_KEY =
      Option.ofSecret("OAuthJWTEncryptionKey", "The key for an `HS` signature.");
  public static final Option<String> JWT_KEY_ID =
      Option.ofText("OAuthJWTPublicKeyId", null, "The JWT's `kid` header.");
  public static final Option<String> JWT_HEADERS =
      Option.ofText("OAuthJWTHeaders", null, "More JWT headers, as `a=1,b=2`.");

  private AuthOptions() {}
}
