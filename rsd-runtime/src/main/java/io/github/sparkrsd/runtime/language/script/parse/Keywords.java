package io.github.sparkrsd.runtime.language.script.parse;

import io.github.sparkrsd.runtime.common.error.Excerpt;
import io.github.sparkrsd.runtime.common.error.NameSuggester;
import io.github.sparkrsd.runtime.language.script.parse.Node.Tag;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The names of the language's tags, and of their parameters. */
final class Keywords {
  static final Set<String> PREFIXES = Set.of("api", "rsb", "arc");
  static final Set<String> DECLARATIONS = Set.of("attr", "input", "output");

  /** Keywords whose body is a value, where markup with another prefix is always text. */
  static final Set<String> CAPTURING = Set.of("set", "setc", "setm");

  /** Parameter names by keyword; {@code *} accepts any parameter. */
  private static final Map<String, List<String>> PARAMETERS =
      parseParameterTable(
          """
          script info restrict: *
          include: file
          render: template templatedata in input out output to onerror
          set: attr item value copyfrom
          setc: attr item value
          setm: item
          unset: attr item
          map: from to map
          call: op in input out output item sep separator
          push: item op in input out output title desc description enc encoding
          if: exp attr item value operator action
          check: attr item value action
          equals notequals: attr item value case action
          exists notnull null: attr item action
          match: value pattern type action
          select: value attr item
          case: value match
          enum: item attr prefix list range expand sep separator listseparator recurse
          catch: code
          throw: code desc description details
          validate: attr item code desc description details
          else default first last break continue try finally:
          """);

  static final Set<String> ALL = PARAMETERS.keySet();

  private Keywords() {}

  static String describeUnknownKeyword(String name) {
    return "Unknown keyword api:"
        + name
        + "."
        + NameSuggester.formatHint("api:" + name, ALL.stream().map(k -> "api:" + k).toList());
  }

  /** Returns one warning for each parameter that the keyword does not support. */
  static Stream<String> describeIgnoredParameters(Tag tag) {
    List<String> known = PARAMETERS.getOrDefault(tag.name(), List.of("*"));
    return tag.parameters().keySet().stream()
        .filter(name -> !known.contains("*") && !known.contains(name) && !name.startsWith("xmlns"))
        .map(
            name ->
                "<%s> ignores the parameter %s.%s"
                    .formatted(
                        tag.getDisplayName(),
                        Excerpt.of(name),
                        NameSuggester.formatHint(name, known)));
  }

  private static Map<String, List<String>> parseParameterTable(String lines) {
    Map<String, List<String>> table = new HashMap<>();
    for (String line : lines.lines().toList()) {
      int colon = line.indexOf(':');
      splitWords(line.substring(0, colon))
          .forEach(keyword -> table.put(keyword, splitWords(line.substring(colon + 1))));
    }
    return Map.copyOf(table);
  }

  private static List<String> splitWords(String text) {
    return text.isBlank() ? List.of() : List.of(text.strip().split(" "));
  }
}
