package io.github.sparkrsd.runtime.operation.request;

import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.common.redact.NonSecretOptions;
import io.github.sparkrsd.runtime.common.redact.SecretNames;
import io.github.sparkrsd.runtime.common.redact.SecretSet;
import io.github.sparkrsd.runtime.net.http.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import okio.ByteString;

/** Keeps option secrets that a script copied into a request from an origin that nothing names. */
final class OptionSecretFilter {
  private OptionSecretFilter() {}

  /** Removes the headers that hold one. A URL, a body or a password that holds one is an error. */
  static Request withholdSecrets(Request request, Settings options) {
    List<String> secrets = new ArrayList<>();
    options
        .asMap()
        .forEach(
            (name, value) -> {
              secrets.addAll(options.getResolvedSecrets(name));
              if (SecretNames.mayBeSecret(name) && !NonSecretOptions.containsName(name)) {
                secrets.add(value);
              }
            });
    // A reference may supply the host or the path, which are no credentials.
    secrets.removeIf(
        secret ->
            request.url().toString().startsWith(secret) || request.url().host().contains(secret));
    Predicate<String> hasSecret =
        text -> secrets.stream().anyMatch(secret -> SecretSet.occursIn(secret, text));
    boolean sendsPassword =
        String.valueOf(request.settings().getRawValue("authscheme")).matches("(?i)basic|digest");
    if (hasSecret.test(request.url().toString())
        || hasSecret.test(Objects.toString(request.body(), ""))
        || (sendsPassword
            && hasSecret.test(Objects.toString(request.settings().getRawValue("password"), "")))) {
      throw RsdException.ofFatal(
          "A request to "
              + request.url().redact()
              + " would contain a secret from an option, but neither the script nor an option names that origin."
              + " Add it to the option trustedOrigins if you trust it.");
    }
    return request.withHeaders(
        request.headers().stream()
            .filter(
                header ->
                    !hasSecret.test(header.value()) && !hasSecret.test(decodeBasic(header.value())))
            .toList());
  }

  private static String decodeBasic(String value) {
    ByteString decoded = ByteString.decodeBase64(value.replaceFirst("(?i)^basic ", ""));
    return decoded == null ? "" : decoded.utf8();
  }
}
