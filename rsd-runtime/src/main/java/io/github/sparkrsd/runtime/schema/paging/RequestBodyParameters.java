package io.github.sparkrsd.runtime.schema.paging;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.github.sparkrsd.runtime.data.vector.ColumnType;
import io.github.sparkrsd.runtime.schema.paging.ResponseEnvelope.Field;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds the paging parameters of a request's JSON body, as paths in that body. */
public final class RequestBodyParameters {
  private static final JsonFactory JSON = new JsonFactory();

  /** Only members of the root or of a paging object: in a filter, "after" is a condition. */
  private static final Pattern PARAMETER_PATH = Pattern.compile("(?i)(/(pag\\w*|params))?/\\w+");

  private RequestBodyParameters() {}

  /** For a GraphQL request, the variable that is the {@code after} argument of the connection. */
  public static List<RequestParameter> listParameters(String body, ResponseEnvelope envelope) {
    Map<String, String> scalars = readScalars(body);
    Optional<String> variable =
        new NextPageFields(envelope.fields())
            .findAnyToken("")
            .flatMap(token -> findCursorVariable(scalars.getOrDefault("/query", ""), token));
    if (variable.isPresent()) {
      return List.of(
          new RequestParameter(
              "/variables/" + variable.get(),
              ColumnType.STRING,
              RequestParameter.Range.UNBOUNDED,
              "",
              true));
    }
    return scalars.entrySet().stream()
        .filter(scalar -> PARAMETER_PATH.matcher(scalar.getKey()).matches())
        .map(scalar -> RequestParameter.ofValue(scalar.getKey(), scalar.getValue()))
        .toList();
  }

  /**
   * {@code token} is {@code connection/pageInfo/endCursor}, where the connection may be an alias.
   */
  private static Optional<String> findCursorVariable(String query, Field token) {
    List<String> names = token.getNames();
    if (names.size() < 3) {
      return Optional.empty();
    }
    String connection = Pattern.quote(names.get(names.size() - 3));
    return Pattern.compile(
            "\\b"
                + connection
                + "\\s*+(?::\\s*+\\w++\\s*+)?\\([^()]*?(?<!\\$)\\bafter\\s*+:\\s*+\\$(\\w+)")
        .matcher(query)
        .results()
        .map(match -> match.group(1))
        .findFirst();
  }

  /** By JSON Pointer, with empty text for null. A body that is not JSON has none. */
  private static Map<String, String> readScalars(String body) {
    Map<String, String> scalars = new LinkedHashMap<>();
    try (JsonParser parser = JSON.createParser(body)) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token.isScalarValue()) {
          scalars.put(
              parser.getParsingContext().pathAsPointer().toString(),
              token == JsonToken.VALUE_NULL ? "" : parser.getText());
        }
      }
    } catch (IOException e) {
      return Map.of();
    }
    return scalars;
  }
}
