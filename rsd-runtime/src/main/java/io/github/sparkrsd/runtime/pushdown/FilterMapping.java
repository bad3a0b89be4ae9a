package io.github.sparkrsd.runtime.pushdown;

import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.pushdown.Condition.Operator;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * One entry of {@code other:filter}: a target name and the operators that are pushed down to it.
 *
 * @param placeholder whether the name was written in braces
 * @param operators {@link Operator#IN} also represents {@code =}
 */
record FilterMapping(String name, boolean placeholder, Set<Operator> operators) {
  private static final String OPERATOR = "(?:[<>!]=|<>|[<>=]|(?:NOT )?(?:IN|LIKE)|IS(?: NOT)?)";
  private static final Pattern ENTRY =
      Pattern.compile(
          "([^<>=!,]+?)(?:\\s*(?::\\s*|(?=[<>=!]))(%s(?:\\s*,\\s*%s){0,20}),?)?"
              .formatted(OPERATOR, OPERATOR),
          Pattern.CASE_INSENSITIVE);
  private static final Map<String, Operator> PUSHDOWN_OPERATORS =
      Map.of(
          "=", Operator.IN,
          "IN", Operator.IN,
          ">", Operator.GREATER,
          ">=", Operator.GREATER_OR_EQUAL,
          "<", Operator.LESS,
          "<=", Operator.LESS_OR_EQUAL);

  static List<FilterMapping> parseMappings(String column, String text) {
    return Arrays.stream(text.split(";"))
        .filter(entry -> !entry.isBlank())
        .map(entry -> parseEntry(column, entry.strip()))
        .toList();
  }

  private static FilterMapping parseEntry(String column, String entry) {
    Matcher parts = ENTRY.matcher(entry);
    if (!parts.matches()) {
      throw RsdException.ofFatal(
          "The filter mapping of column '%s' has the invalid entry '%s': expected a name, {name}, or a name with operators, as in from:>=,>;to:<=,<"
              .formatted(column, entry));
    }
    Set<Operator> operators =
        Arrays.stream(Objects.requireNonNullElse(parts.group(2), "=").split(","))
            .map(symbol -> PUSHDOWN_OPERATORS.get(symbol.strip().toUpperCase(Locale.ROOT)))
            .filter(Objects::nonNull)
            .collect(Collectors.toSet());
    String name = parts.group(1);
    boolean placeholder = name.startsWith("{") && name.endsWith("}");
    return new FilterMapping(
        placeholder ? name.substring(1, name.length() - 1).strip() : name, placeholder, operators);
  }

  /** A name with both lower and upper operators is ambiguous, so it is neither bound. */
  boolean isLowerBound() {
    return hasLowerOperator() && !hasUpperOperator();
  }

  boolean isUpperBound() {
    return hasUpperOperator() && !hasLowerOperator();
  }

  private boolean hasLowerOperator() {
    return operators.contains(Operator.GREATER) || operators.contains(Operator.GREATER_OR_EQUAL);
  }

  private boolean hasUpperOperator() {
    return operators.contains(Operator.LESS) || operators.contains(Operator.LESS_OR_EQUAL);
  }
}
