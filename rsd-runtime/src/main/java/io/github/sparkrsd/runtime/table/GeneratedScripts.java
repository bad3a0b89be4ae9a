package io.github.sparkrsd.runtime.table;

import io.github.sparkrsd.runtime.common.config.ReadOptions;
import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.common.redact.SecretSet;

/** The check that precedes every write of a generated RSD file. */
public final class GeneratedScripts {
  private GeneratedScripts() {}

  /**
   * Fails if a generator copied the value of a secret reference from an option into {@code rsd}.
   */
  public static void requireNoResolvedSecret(String rsd, Settings settings) {
    for (String name : settings.asMap().keySet()) {
      if (mayBeCopied(name)
          && settings.getResolvedSecrets(name).stream()
              .anyMatch(secret -> SecretSet.occursIn(secret, rsd))) {
        throw RsdException.ofFatal(
            "The generated file is not written, because it would contain the value of the secret reference in option "
                + name
                + ". If that value is not secret, supply it without a reference.");
      }
    }
  }

  /** A user name, for example, is never copied, but may equal a word in the file. */
  private static boolean mayBeCopied(String name) {
    String key = Settings.normalizeName(name);
    return key.equals(ReadOptions.URI.name())
        || KnownOptions.getAll().stream()
            .noneMatch(
                option -> option.secret() && Settings.normalizeName(option.name()).equals(key));
  }
}
