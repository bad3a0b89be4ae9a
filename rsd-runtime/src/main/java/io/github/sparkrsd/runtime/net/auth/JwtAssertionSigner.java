package io.github.sparkrsd.runtime.net.auth;

import com.auth0.jwt.JWT;
import com.auth0.jwt.JWTCreator;
import com.auth0.jwt.algorithms.Algorithm;
import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.net.keystore.KeyFileReader;
import io.github.sparkrsd.runtime.net.keystore.KeyMaterial;
import java.security.PrivateKey;
import java.security.interfaces.ECPrivateKey;
import java.security.interfaces.RSAPrivateKey;
import java.time.Instant;
import java.util.HashMap;
import java.util.UUID;

/** Signs the JWT of a JWT bearer grant (RFC 7523). */
final class JwtAssertionSigner {
  private JwtAssertionSigner() {}

  static String signAssertion(OAuthConfig config, KeyFileReader files) {
    Settings settings = config.settings();
    Instant now = Instant.now();
    String audience =
        settings
            .findValue(AuthOptions.JWT_AUDIENCE)
            .orElseGet(() -> settings.getValue(AuthOptions.ACCESS_TOKEN_URL));
    JWTCreator.Builder jwt =
        JWT.create()
            .withHeader(new HashMap<String, Object>(config.parsePairs(AuthOptions.JWT_HEADERS)))
            .withIssuer(
                settings
                    .findValue(AuthOptions.JWT_ISSUER)
                    .or(() -> settings.findValue(AuthOptions.CLIENT_ID))
                    .orElseGet(() -> settings.getValue(AuthOptions.JWT_ISSUER)))
            .withAudience(audience.strip().split("\\s+", -1))
            .withIssuedAt(now)
            .withExpiresAt(now.plusSeconds(settings.getValue(AuthOptions.JWT_VALIDITY)))
            .withJWTId(UUID.randomUUID().toString());
    settings.findValue(AuthOptions.JWT_SUBJECT).ifPresent(jwt::withSubject);
    settings.findValue(AuthOptions.JWT_KEY_ID).ifPresent(jwt::withKeyId);
    settings.findValue(AuthOptions.SCOPE).ifPresent(scope -> jwt.withClaim("scope", scope));
    return jwt.sign(createAlgorithm(settings, files));
  }

  private static Algorithm createAlgorithm(Settings settings, KeyFileReader files) {
    return switch (settings.getValue(AuthOptions.JWT_ALGORITHM)) {
      case RS256 -> Algorithm.RSA256(loadKey(RSAPrivateKey.class, settings, files));
      case RS384 -> Algorithm.RSA384(loadKey(RSAPrivateKey.class, settings, files));
      case RS512 -> Algorithm.RSA512(loadKey(RSAPrivateKey.class, settings, files));
      case ES256 -> Algorithm.ECDSA256(loadKey(ECPrivateKey.class, settings, files));
      case ES384 -> Algorithm.ECDSA384(loadKey(ECPrivateKey.class, settings, files));
      case ES512 -> Algorithm.ECDSA512(loadKey(ECPrivateKey.class, settings, files));
      case HS256 -> Algorithm.HMAC256(settings.getValue(AuthOptions.JWT_HMAC_KEY));
      case HS384 -> Algorithm.HMAC384(settings.getValue(AuthOptions.JWT_HMAC_KEY));
      case HS512 -> Algorithm.HMAC512(settings.getValue(AuthOptions.JWT_HMAC_KEY));
    };
  }

  private static <K extends PrivateKey> K loadKey(
      Class<K> type, Settings settings, KeyFileReader files) {
    PrivateKey key =
        KeyMaterial.fromOption(
                AuthOptions.JWT_CERT, settings.getValue(AuthOptions.JWT_CERT_TYPE), settings, files)
            .loadIdentity(
                settings.findValue(AuthOptions.JWT_CERT_PASSWORD).orElse(""),
                settings.getValue(AuthOptions.JWT_CERT_SUBJECT))
            .key();
    if (!type.isInstance(key)) {
      throw RsdException.ofFatal(
          "OAuthJWTCert holds an "
              + key.getAlgorithm()
              + " key, which cannot sign "
              + settings.getValue(AuthOptions.JWT_ALGORITHM)
              + ". Set OAuthJWTEncryption to match it.");
    }
    return type.cast(key);
  }
}
