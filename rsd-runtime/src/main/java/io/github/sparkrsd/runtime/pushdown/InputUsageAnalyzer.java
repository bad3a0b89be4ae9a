package io.github.sparkrsd.runtime.pushdown;

import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.language.script.AttributeName;
import io.github.sparkrsd.runtime.language.script.Reference;
import io.github.sparkrsd.runtime.language.script.Script;
import io.github.sparkrsd.runtime.language.script.TableInfo;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Detects indirect uses of an {@code _input} attribute in a script. */
final class InputUsageAnalyzer {
  /** Operations read these directly from {@code _input}, and they determine the data source. */
  private static final Set<String> IMPLICIT_CALL_INPUTS =
      Set.of(
          "uri",
          "url",
          "file",
          "text",
          "data",
          "postdata",
          "format",
          "jsonpath",
          "xpath",
          "entityset",
          "pagesize",
          "customurlparams");

  /** An enum, map or push may use the whole item, and a rendered template may read any name. */
  private static final Pattern ANY_NAME =
      Pattern.compile("(?i)templatedata|\\b_input\\b(?!\\.\\w)");

  private InputUsageAnalyzer() {}

  /**
   * Whether {@code {name}} is a URL path segment or query value, unlike GraphQL's {@code a{id}}.
   */
  static boolean isInUrl(String name, Script script) {
    return script.hasPlaceholder(name)
        && Pattern.compile("(?i)(=|/[^\\s\"'?/<>]*)" + Pattern.quote("{" + name + "}"))
            .matcher(script.getFullText())
            .find();
  }

  /** False if a value for the input cannot change what is read. */
  static boolean mayBeUsed(String name, Script script, Settings settings) {
    String key = AttributeName.toLowerCase(name);
    Pattern mention = Pattern.compile("(?i)([{\\[]|_input\\.)" + Pattern.quote(name) + "(?!\\w)");
    Stream<String> defaults =
        script.getInfo().inputs().stream()
            .map(TableInfo.Input::defaultValue)
            .filter(Objects::nonNull);
    return IMPLICIT_CALL_INPUTS.contains(key)
        || script.getReadNames().stream().anyMatch(read -> mayReadInput(read, key))
        || ANY_NAME.matcher(script.getFullText()).find()
        || Stream.concat(defaults, settings.asMap().values().stream())
            .anyMatch(mention.asPredicate());
  }

  private static boolean mayReadInput(AttributeName read, String key) {
    String item = read.item();
    return item.equals("_query")
        ? AttributeName.matchesPattern(read.key(), "criteria")
            || AttributeName.matchesPattern(read.key(), "query")
        : (item.isEmpty() || item.startsWith("_") || item.equals(Reference.ANY))
            && !item.equals(AttributeName.CONNECTION)
            && AttributeName.matchesPattern(read.key(), key);
  }
}
