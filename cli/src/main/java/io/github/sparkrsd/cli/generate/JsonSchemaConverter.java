package io.github.sparkrsd.cli.generate;

import io.github.sparkrsd.runtime.data.vector.ColumnType;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.media.Schema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Converts the schemas of an OpenAPI document to {@code SchemaField}s. */
final class JsonSchemaConverter {
  private final Map<String, ?> schemasByName;

  JsonSchemaConverter(OpenAPI api) {
    Map<String, ?> schemas = api.getComponents() == null ? null : api.getComponents().getSchemas();
    this.schemasByName = schemas == null ? Map.of() : schemas;
  }

  SchemaField convertSchema(String name, Schema<?> schema) {
    List<Schema<?>> subschemas = collectSubschemas(schema);
    String description = findFirstValue(subschemas, Schema::getDescription).orElse("");
    Optional<Schema<?>> items = findFirstValue(subschemas, Schema::getItems);
    List<Schema<?>> element = items.map(this::collectSubschemas).orElse(subschemas);
    Object source =
        findFirstValue(element, subschema -> subschema.getProperties() == null ? null : subschema)
            .map(Object.class::cast)
            .orElse(schema);
    return new SchemaField(
        name,
        getColumnType(element),
        items.isPresent(),
        description,
        getKind(element),
        source,
        () -> convertFields(element));
  }

  /** Returns {@code schema} and every schema that it references or is composed of. */
  List<Schema<?>> collectSubschemas(Schema<?> schema) {
    List<Schema<?>> subschemas = new ArrayList<>();
    addSubschemas(schema, subschemas, Collections.newSetFromMap(new IdentityHashMap<>()));
    return subschemas;
  }

  /** The members of an object, with those of the schemas that it is composed of. */
  Map<String, Schema<?>> getProperties(Schema<?> schema) {
    Map<String, Schema<?>> members = new LinkedHashMap<>();
    List<Schema<?>> subschemas = collectSubschemas(schema);
    for (Schema<?> subschema : isObject(subschemas) ? subschemas : List.<Schema<?>>of()) {
      if (subschema.getProperties() != null) {
        subschema.getProperties().forEach(members::put);
      }
    }
    return members;
  }

  private void addSubschemas(
      @Nullable Object item, List<Schema<?>> subschemas, Set<Object> visited) {
    if (!(item instanceof Schema<?> schema) || !visited.add(item)) {
      return;
    }
    if (schema.get$ref() != null) {
      addSubschemas(
          schemasByName.get(schema.get$ref().replaceFirst(".*/", "")), subschemas, visited);
    }
    for (List<?> group : Arrays.asList(schema.getAllOf(), schema.getOneOf(), schema.getAnyOf())) {
      if (group != null) {
        group.forEach(member -> addSubschemas(member, subschemas, visited));
      }
    }
    subschemas.add(schema);
  }

  /** False for a union of object and another type, such as its ID, which is read as a string. */
  private static boolean isObject(List<Schema<?>> subschemas) {
    return Set.of("object").containsAll(getTypeNames(subschemas));
  }

  private List<SchemaField> convertFields(List<Schema<?>> subschemas) {
    if (!isObject(subschemas)) {
      return List.of();
    }
    Map<String, SchemaField> fields = new LinkedHashMap<>();
    for (Schema<?> subschema : subschemas) {
      Map<String, ?> properties =
          subschema.getProperties() == null ? Map.of() : subschema.getProperties();
      properties.forEach(
          (name, value) -> {
            if (value instanceof Schema<?> property
                && !Boolean.TRUE.equals(property.getWriteOnly())) {
              fields.merge(name, convertSchema(name, property), JsonSchemaConverter::mergeFields);
            }
          });
    }
    return List.copyOf(fields.values());
  }

  /** A field whose type differs between alternatives becomes a string column. */
  private static SchemaField mergeFields(SchemaField left, SchemaField right) {
    boolean compatible =
        left.type() == right.type()
            && left.repeated() == right.repeated()
            && (left.source() == right.source()
                || left.type() != ColumnType.STRING
                || left.repeated());
    return compatible
        ? right
        : new SchemaField(
            left.name(),
            ColumnType.STRING,
            false,
            left.description(),
            SchemaField.Kind.UNKNOWN,
            new Object(),
            List::of);
  }

  private static SchemaField.Kind getKind(List<Schema<?>> subschemas) {
    Set<String> typeNames = getTypeNames(subschemas);
    if (typeNames.isEmpty() || typeNames.contains("object") || typeNames.contains("array")) {
      return SchemaField.Kind.UNKNOWN;
    }
    return findFirstValue(subschemas, Schema::getFormat).orElse("").matches("ur[il].*")
        ? SchemaField.Kind.URI
        : SchemaField.Kind.SCALAR;
  }

  static ColumnType getColumnType(List<Schema<?>> subschemas) {
    Set<String> typeNames = getTypeNames(subschemas);
    String format = findFirstValue(subschemas, Schema::getFormat).orElse("");
    if (typeNames.equals(Set.of("integer"))) {
      return ColumnType.LONG;
    }
    if (!typeNames.isEmpty() && Set.of("integer", "number").containsAll(typeNames)) {
      return format.equals("decimal") ? ColumnType.DECIMAL : ColumnType.DOUBLE;
    }
    if (typeNames.equals(Set.of("boolean"))) {
      return ColumnType.BOOLEAN;
    }
    return switch (typeNames.equals(Set.of("string")) ? format : "") {
      case "date" -> ColumnType.DATE;
      case "date-time" -> ColumnType.TIMESTAMP;
      case "byte" -> ColumnType.BINARY;
      default -> ColumnType.STRING;
    };
  }

  private static Set<String> getTypeNames(List<Schema<?>> subschemas) {
    Set<String> typeNames = new HashSet<>();
    for (Schema<?> subschema : subschemas) {
      typeNames.add(subschema.getType());
      typeNames.addAll(subschema.getTypes() == null ? Set.of() : subschema.getTypes());
    }
    typeNames.remove(null);
    typeNames.remove("null");
    return typeNames;
  }

  static <T> Optional<T> findFirstValue(
      List<Schema<?>> subschemas, Function<Schema<?>, @Nullable T> property) {
    return subschemas.stream().<T>map(property).filter(Objects::nonNull).findFirst();
  }
}
