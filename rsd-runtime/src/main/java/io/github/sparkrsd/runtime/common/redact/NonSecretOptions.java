package io.github.sparkrsd.runtime.common.redact;

import io.github.sparkrsd.runtime.common.config.OptionRegistry;
import io.github.sparkrsd.runtime.common.config.ReadOptions;
import io.github.sparkrsd.runtime.common.config.Settings;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The options whose values messages and plans may show: those declared as not secret. An undeclared
 * option may be a secret, because a script can read any name.
 */
public final class NonSecretOptions {
  private static final Set<String> DECLARED_KEYS =
      ServiceLoader.load(OptionRegistry.class, OptionRegistry.class.getClassLoader()).stream()
          .flatMap(registry -> registry.get().listOptions().stream())
          .filter(option -> !option.secret())
          .map(option -> Settings.normalizeName(option.name()))
          .collect(Collectors.toUnmodifiableSet());

  private NonSecretOptions() {}

  public static boolean containsName(String name) {
    String key = Settings.normalizeName(name);
    return DECLARED_KEYS.contains(key)
        || ReadOptions.SPARK_KEYS.contains(key)
        || ReadOptions.isColumnOption(key);
  }
}
