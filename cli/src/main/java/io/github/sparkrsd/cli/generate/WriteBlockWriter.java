package io.github.sparkrsd.cli.generate;

import io.github.sparkrsd.runtime.data.vector.ColumnType;
import io.github.sparkrsd.runtime.format.Format;
import io.github.sparkrsd.runtime.schema.codegen.RsdWriter;
import io.github.sparkrsd.runtime.schema.codegen.TableDefinition;
import io.github.sparkrsd.runtime.schema.codegen.TableModel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Matches a resource's write operations to the columns of its table, and writes their blocks. */
final class WriteBlockWriter {
  private final ApiResource resource;
  private final List<TableModel.Field> fields;
  private final List<Parameter> readParameters;
  private final List<WriteEndpoint> endpoints = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();

  /** {@code readParameters} are those for which the script has an input or a fixed value. */
  WriteBlockWriter(
      ApiResource resource,
      Format format,
      List<TableModel.Field> fields,
      List<Parameter> readParameters) {
    this.resource = resource;
    this.fields = fields;
    this.readParameters = readParameters;
    for (WriteEndpoint endpoint :
        format == Format.JSON ? resource.writes() : List.<WriteEndpoint>of()) {
      findObstacle(endpoint)
          .ifPresentOrElse(
              cause ->
                  notes.add(
                      "%s %s has no block: %s."
                          .formatted(endpoint.method(), endpoint.path(), cause)),
              () -> endpoints.add(endpoint));
    }
  }

  private Optional<String> findObstacle(WriteEndpoint endpoint) {
    if (endpoint.keyParameter() != null && findKeyColumn(endpoint).isEmpty()) {
      return Optional.of("no column matches {" + endpoint.keyParameter() + "}");
    }
    if (!endpoint.body().isEmpty()
        && fields.stream().noneMatch(field -> findBodyField(endpoint.body(), field).isPresent())) {
      return Optional.of("its request body has none of the columns");
    }
    return listParameters(endpoint)
        .filter(parameter -> findReadParameter(parameter).isEmpty())
        .findFirst()
        .map(parameter -> "it requires the parameter '" + parameter.name() + "'");
  }

  private static Stream<Parameter> listParameters(WriteEndpoint endpoint) {
    return endpoint.parameters().stream()
        .filter(
            parameter ->
                parameter.location() != Parameter.ParameterLocation.PATH
                    || !parameter.name().equals(endpoint.keyParameter()));
  }

  private Optional<Parameter> findReadParameter(Parameter parameter) {
    return readParameters.stream()
        .filter(
            other ->
                other.name().equals(parameter.name()) && other.location() == parameter.location())
        .findFirst();
  }

  /** The column with the parameter's name, or {@code id} for a parameter such as {@code petId}. */
  private Optional<String> findKeyColumn(WriteEndpoint endpoint) {
    String parameter = normalizeName(Objects.toString(endpoint.keyParameter(), ""));
    return Stream.of(parameter, parameter.endsWith("id") ? "id" : parameter)
        .flatMap(
            name ->
                fields.stream()
                    .map(field -> field.column().name())
                    .filter(column -> !name.isEmpty() && normalizeName(column).equals(name)))
        .findFirst();
  }

  private static String normalizeName(String name) {
    return name.replaceAll("[_-]", "").toLowerCase(Locale.ROOT);
  }

  private static Optional<SchemaField> findBodyField(
      List<SchemaField> body, TableModel.Field field) {
    return findBodyField(body, field.column().name().replaceFirst("_returned$", ""));
  }

  private static Optional<SchemaField> findBodyField(List<SchemaField> members, String dottedName) {
    return members.stream()
        .flatMap(
            member ->
                dottedName.equals(member.name())
                    ? Stream.of(member)
                    : dottedName.startsWith(member.name() + ".")
                        ? findBodyField(
                            member.fields().get(), dottedName.substring(member.name().length() + 1))
                            .stream()
                        : Stream.<SchemaField>empty())
        .findFirst();
  }

  List<String> getNotes() {
    return notes;
  }

  /**
   * {@code requestWriter} adds the statements for a path and its parameters. Null without blocks.
   */
  TableDefinition.@Nullable Writes createWrites(RequestWriter requestWriter) {
    if (endpoints.isEmpty()) {
      return null;
    }
    Map<String, List<String>> attributes = new HashMap<>();
    fields.forEach(field -> attributes.put(field.column().name(), listAttributes(field)));
    return new TableDefinition.Writes(
        attributes, rsd -> endpoints.forEach(endpoint -> writeBlock(endpoint, requestWriter, rsd)));
  }

  /** Adds the statements that set a request's URL and parameters. */
  interface RequestWriter {
    void writeRequest(String urlTemplate, List<Parameter> parameters, RsdWriter rsd);
  }

  private List<String> listAttributes(TableModel.Field field) {
    List<String> attributes = new ArrayList<>();
    if (!field.key()
        && endpoints.stream()
            .anyMatch(
                endpoint -> findKeyColumn(endpoint).equals(Optional.of(field.column().name())))) {
      Collections.addAll(attributes, "key", "true");
    }
    List<WriteEndpoint> withBody =
        endpoints.stream().filter(endpoint -> !endpoint.mediaType().isEmpty()).toList();
    Optional<SchemaField> declared =
        withBody.stream()
            .flatMap(endpoint -> findBodyField(endpoint.body(), field).stream())
            .findFirst();
    if (declared.isEmpty()
        && !withBody.isEmpty()
        && withBody.stream().noneMatch(endpoint -> endpoint.body().isEmpty())) {
      Collections.addAll(attributes, "readonly", "true");
    }
    if (field.column().type() == ColumnType.STRING
        && declared
            .filter(member -> member.repeated() || !member.fields().get().isEmpty())
            .isPresent()) {
      Collections.addAll(attributes, "other:valueFormat", "aggregate");
    }
    return attributes;
  }

  private void writeBlock(WriteEndpoint endpoint, RequestWriter requestWriter, RsdWriter rsd) {
    String url = RsdWriter.escapeLiteral(resource.buildUrl(endpoint.path()));
    if (endpoint.keyParameter() != null) {
      url =
          url.replace(
              RsdWriter.escapeLiteral("{" + endpoint.keyParameter() + "}"),
              "[_input." + findKeyColumn(endpoint).orElseThrow() + " | urlencode]");
    }
    rsd.addComment(
        "operation="
            + endpoint.operation()
            + (endpoint.method().equals("PUT")
                ? ". PUT replaces the whole row, so write every column."
                : ""));
    rsd.beginBlock("script", "method", endpoint.operation().getBlockMethods().get(0))
        .setLiteral("Method", endpoint.method());
    requestWriter.writeRequest(
        url,
        listParameters(endpoint)
            .flatMap(parameter -> findReadParameter(parameter).stream())
            .toList(),
        rsd);
    if (!endpoint.mediaType().isEmpty()) {
      rsd.setLiteral("ContentType", endpoint.mediaType()).setTemplate("Data", "[_row.json]");
    }
    rsd.addStatement("push", "op", RsdWriter.getOperationName(Format.JSON)).endBlock();
  }
}
