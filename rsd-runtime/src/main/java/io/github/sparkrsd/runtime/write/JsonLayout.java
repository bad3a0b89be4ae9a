package io.github.sparkrsd.runtime.write;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.data.vector.Column;
import io.github.sparkrsd.runtime.format.path.ParsedPath;
import io.github.sparkrsd.runtime.format.path.PathDialect;
import io.github.sparkrsd.runtime.format.path.Step;
import io.github.sparkrsd.runtime.language.script.Script;
import io.github.sparkrsd.runtime.language.script.TableInfo;
import io.github.sparkrsd.runtime.operation.request.RecordExtractor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The position of each written column in {@code [_row.json]}: its path, relative to a row. */
final class JsonLayout {
  private static final int MAX_ARRAY_INDEX = 10_000;

  /** By column index. A segment is a String for a key, or an Integer for an array index. */
  private final Map<Integer, List<Object>> pathsByIndex = new TreeMap<>();

  private final List<Column> columns;

  /** {@code table} is the script as it reads. {@code isIncluded} selects among {@code columns}. */
  JsonLayout(Script table, Settings settings, List<Column> columns, Predicate<String> isIncluded) {
    this.columns = columns;
    List<List<Step>> rowPaths = listRowPaths(table, settings);
    for (int i = 0; i < columns.size(); i++) {
      String name = columns.get(i).name();
      if (isIncluded.test(name)) {
        TableInfo.Attr attr =
            table.getSource().isProcedure() ? null : table.getInfo().findAttr(name).orElse(null);
        List<Object> path = attr == null ? List.of(name) : resolvePath(attr, rowPaths);
        requireNoOverlap(name, path);
        pathsByIndex.put(i, path);
      }
    }
  }

  private static List<List<Step>> listRowPaths(Script table, Settings settings) {
    String[] inputs = {"jsonpath", "xpath", "repeatelement"};
    return Stream.concat(
            table.findAssignmentsTo(inputs).stream()
                .map(assign -> assign.value().getConstantText()),
            Arrays.stream(inputs).map(settings::getRawValue))
        .filter(Objects::nonNull)
        .flatMap(paths -> ParsedPath.splitList(paths).stream())
        .flatMap(
            path ->
                ParsedPath.ofRowPath(path, PathDialect.JSON).getAbsoluteInterpretations().stream())
        .sorted(Comparator.comparingInt(steps -> -steps.size()))
        .toList();
  }

  private static List<Object> resolvePath(TableInfo.Attr attr, List<List<Step>> rowPaths) {
    ParsedPath path = ParsedPath.of(attr.path(), PathDialect.JSON);
    List<Step> steps =
        path.isAbsolute()
            ? removeRowPath(path.getAbsoluteInterpretations().get(0), rowPaths)
            : attr.path().contains("/") ? path.getSteps() : path.getDotSeparatedSteps();
    if (steps.isEmpty()
        || path.isAtAnyDepth()
        || RecordExtractor.isHeader(attr.path())
        || ParsedPath.findKeyOwner(attr.path()) != null
        || !steps.stream().allMatch(JsonLayout::isWritable)) {
      throw RsdException.ofFatal(
              "The path '%s' of column '%s' is not one position in a row, so [_row.json] cannot contain it. Drop the column, or declare it with readonly=\"true\"."
                  .formatted(attr.path(), attr.column().name()))
          .withLocation(attr.location());
    }
    List<Object> segments = new ArrayList<>();
    for (Step step : steps) {
      boolean isIndex =
          !segments.isEmpty()
              && !step.quoted()
              && step.toArrayIndex() != Step.ANY_INDEX
              && step.toArrayIndex() <= MAX_ARRAY_INDEX;
      segments.add(isIndex ? (Object) step.toArrayIndex() : step.name());
      if (step.index() != Step.ANY_INDEX) {
        segments.add(step.index());
      }
    }
    return segments;
  }

  private static boolean isWritable(Step step) {
    return !step.isWildcard()
        && step.predicate() == null
        && step.starCount() == 0
        && step.index() <= MAX_ARRAY_INDEX
        && Stream.of(".", "..", Step.MARKUP, Step.NAME, Step.RESCUED).noneMatch(step::isKeyword);
  }

  /** Removes the longest row path that is a prefix of {@code steps}, or else the synthetic root. */
  private static List<Step> removeRowPath(List<Step> steps, List<List<Step>> rowPaths) {
    int prefixLength =
        rowPaths.stream()
            .filter(
                rowPath ->
                    rowPath.size() < steps.size()
                        && IntStream.range(0, rowPath.size())
                            .allMatch(i -> rowPath.get(i).coversStep(steps.get(i))))
            .findFirst()
            .map(List::size)
            .orElse(1);
    return steps.subList(prefixLength, steps.size());
  }

  private void requireNoOverlap(String name, List<Object> path) {
    pathsByIndex.forEach(
        (index, other) -> {
          int length = Math.min(path.size(), other.size());
          int depth = 0;
          while (depth < length && path.get(depth).equals(other.get(depth))) {
            depth++;
          }
          if (depth == length
              || (path.get(depth) instanceof Integer) != (other.get(depth) instanceof Integer)) {
            throw RsdException.ofFatal(
                "The paths of the columns '%s' and '%s' overlap in [_row.json]. Write only one of them."
                    .formatted(columns.get(index).name(), name));
          }
        });
  }

  boolean containsColumn(int index) {
    return pathsByIndex.containsKey(index);
  }

  ObjectNode encodeRow(List<@Nullable Object> row, ValueEncoder encoder, boolean includesNulls) {
    ObjectNode root = ValueEncoder.NODES.objectNode();
    pathsByIndex.forEach(
        (index, path) -> {
          if (includesNulls || row.get(index) != null) {
            JsonNode parent = root;
            for (int depth = 0; depth < path.size() - 1; depth++) {
              parent =
                  getOrAddContainer(
                      parent, path.get(depth), path.get(depth + 1) instanceof Integer);
            }
            setChild(
                parent,
                path.get(path.size() - 1),
                encoder.encodeJson(columns.get(index), row.get(index)));
          }
        });
    return root;
  }

  private static JsonNode getOrAddContainer(JsonNode parent, Object segment, boolean isArray) {
    JsonNode child =
        segment instanceof Integer index ? parent.path(index) : parent.path((String) segment);
    if (!child.isContainerNode()) {
      child = isArray ? ValueEncoder.NODES.arrayNode() : ValueEncoder.NODES.objectNode();
      setChild(parent, segment, child);
    }
    return child;
  }

  private static void setChild(JsonNode parent, Object segment, JsonNode child) {
    if (segment instanceof Integer index) {
      ArrayNode array = (ArrayNode) parent;
      while (array.size() <= index) {
        array.addNull();
      }
      array.set(index, child);
    } else {
      ((ObjectNode) parent).set((String) segment, child);
    }
  }
}
