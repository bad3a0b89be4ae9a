package io.github.sparkrsd.table;

import io.github.sparkrsd.runtime.common.config.Option;
import io.github.sparkrsd.runtime.common.redact.NonSecretOptions;
import io.github.sparkrsd.runtime.table.KnownOptions;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/** Redacts option values in the plans that Spark writes to its UI and event log. */
final class OptionRedaction {
  private static final String REDACTION_REGEX_KEY = "spark.sql.redaction.options.regex";

  /** Redacted in advance, as Spark logs a CREATE statement before it calls the connector. */
  private static final List<String> KNOWN_SECRETS =
      KnownOptions.getAll().stream().filter(Option::secret).map(Option::name).toList();

  private OptionRedaction() {}

  /**
   * Extends the user's pattern with {@code options}, which also match as catalog setting suffixes.
   */
  static synchronized void redactOptions(SparkSession session, Collection<String> options) {
    String pattern = session.conf().get(REDACTION_REGEX_KEY);
    Pattern redactedNames = Pattern.compile(pattern);
    List<String> missing =
        Stream.concat(KNOWN_SECRETS.stream(), options.stream())
            .filter(name -> !NonSecretOptions.containsName(name))
            .filter(name -> !redactedNames.matcher(name).find())
            .distinct()
            .map(Pattern::quote)
            .toList();
    if (!missing.isEmpty()) {
      String names = String.join("|", missing);
      session
          .conf()
          .set(
              REDACTION_REGEX_KEY,
              pattern + "|(?i:^(?:(?:spark\\.sql|rsd)\\.catalog\\.[^.]+\\.)?(?:" + names + ")$)");
    }
  }
}
