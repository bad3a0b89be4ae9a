package io.github.sparkrsd.table;

import io.github.sparkrsd.runtime.common.redact.NonSecretOptions;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.SparkSession;

/**
 * Excludes catalog secrets from the event log, where each job lists, unredacted, the session's
 * settings that start with "spark". They are renamed instead of removed, because Spark runs a
 * stream in a cloned session, which initializes its catalogs again.
 */
public final class CatalogSecrets {
  private static final String SPARK_PREFIX = "spark.sql.catalog.";
  private static final String SECRET_PREFIX = "rsd.catalog.";

  private CatalogSecrets() {}

  /**
   * Renames the secret settings of every {@code plugin} catalog in the active session, used or not.
   */
  public static synchronized void renameSecrets(Class<?> plugin) {
    SparkSession session = SparkSession.active();
    getSettingsWithPrefix(SPARK_PREFIX, session)
        .forEach(
            (catalog, type) -> {
              if (type.equals(plugin.getName())) {
                renameSecrets(catalog + ".", session);
              }
            });
  }

  private static void renameSecrets(String catalog, SparkSession session) {
    Map<String, String> settings = getSettingsWithPrefix(SPARK_PREFIX + catalog, session);
    OptionRedaction.redactOptions(session, settings.keySet());
    settings.forEach(
        (name, value) -> {
          if (!NonSecretOptions.containsName(name)) {
            session.conf().set(SECRET_PREFIX + catalog + name, value);
            session.conf().unset(SPARK_PREFIX + catalog + name);
          }
        });
  }

  /** The settings of a catalog that were renamed. */
  public static Map<String, String> getSecrets(String catalog) {
    return getSettingsWithPrefix(SECRET_PREFIX + catalog + ".", SparkSession.active());
  }

  private static Map<String, String> getSettingsWithPrefix(String prefix, SparkSession session) {
    Map<String, String> matches = new HashMap<>();
    var settings = session.conf().getAll().iterator();
    while (settings.hasNext()) {
      var setting = settings.next();
      if (setting._1().startsWith(prefix)) {
        matches.put(setting._1().substring(prefix.length()), setting._2());
      }
    }
    return matches;
  }
}
