package io.github.sparkrsd.runtime.write;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.sparkrsd.runtime.common.error.Excerpt;
import io.github.sparkrsd.runtime.language.script.Script;
import io.github.sparkrsd.runtime.net.http.Request;
import io.github.sparkrsd.runtime.net.http.RequestRedactor;
import io.github.sparkrsd.runtime.net.http.Response;
import io.github.sparkrsd.runtime.operation.response.ResponseOptions;
import io.github.sparkrsd.runtime.operation.response.WriteResponses;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The errors that a successful JSON response reports in the elements of an array.
 *
 * @param messages one for each row, null for a written one; empty unless an array of that size has
 *     errors
 * @param summary an error whose row is not known, or null
 * @param hasArray whether the body has a non-empty array, so that an error may concern only some
 *     rows
 */
record BatchErrors(List<@Nullable String> messages, @Nullable String summary, boolean hasArray) {
  static final BatchErrors NONE = new BatchErrors(List.of(), null, false);

  private static final int MAX_QUOTED_CHARS = 500;

  static BatchErrors of(Request request, Response response, int rowCount, Script script) {
    JsonNode root;
    try (InputStream in = response.body().openStream()) {
      root = ValueEncoder.JSON.readTree(in);
    } catch (IOException notJson) {
      return NONE;
    }
    List<JsonNode> arrays = new ArrayList<>();
    collectArrays(root, arrays);
    // errorPath replaces the conventional field names.
    for (JsonNode array :
        request.settings().hasValue(ResponseOptions.ERROR_PATH) ? List.<JsonNode>of() : arrays) {
      List<@Nullable String> messages = new ArrayList<>();
      array.forEach(
          element ->
              messages.add(hasError(element, script) ? describeError(element, request) : null));
      String first = messages.stream().filter(Objects::nonNull).findFirst().orElse(null);
      if (first != null) {
        return new BatchErrors(messages.size() == rowCount ? messages : List.of(), first, true);
      }
    }
    return new BatchErrors(List.of(), null, !arrays.isEmpty());
  }

  boolean isPerRow() {
    return !messages.isEmpty();
  }

  private static void collectArrays(JsonNode node, List<JsonNode> arrays) {
    if (node.isObject()) {
      node.forEach(child -> collectArrays(child, arrays));
    } else if (!node.isEmpty()) {
      arrays.add(node);
    }
  }

  private static boolean hasError(JsonNode element, Script script) {
    return element.properties().stream()
        .anyMatch(
            field ->
                !WriteResponses.isColumnField(script, field.getKey())
                    && WriteResponses.reportsFailure(
                        field.getKey(),
                        field.getValue().isTextual()
                            ? field.getValue().textValue()
                            : field.getValue().toString()));
  }

  private static String describeError(JsonNode element, Request request) {
    return RequestRedactor.describeRequest(request)
        + " reports an error for a row of the batch: "
        + Excerpt.truncateText(
            RequestRedactor.redactText(element.toString(), request), MAX_QUOTED_CHARS);
  }
}
