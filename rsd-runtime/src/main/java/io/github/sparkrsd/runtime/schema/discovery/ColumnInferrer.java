package io.github.sparkrsd.runtime.schema.discovery;

import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.common.error.Excerpt;
import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.data.vector.Column;
import io.github.sparkrsd.runtime.data.vector.ColumnType;
import io.github.sparkrsd.runtime.format.Format;
import io.github.sparkrsd.runtime.format.FormatOptions;
import io.github.sparkrsd.runtime.format.path.Step;
import io.github.sparkrsd.runtime.format.schema.SchemaNode;
import io.github.sparkrsd.runtime.schema.codegen.TableModel;
import io.github.sparkrsd.runtime.schema.discovery.DiscoveryOptions.Qualification;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Infers the columns of one table from the schema of a sample. */
final class ColumnInferrer {
  static final int MAX_COLUMNS = 5000;

  /** How a column's type follows from its nodes. */
  private enum Typing {
    SCALAR,
    NESTED,
    TEXT
  }

  /** Under a wildcard, several nodes share a candidate. */
  private record Candidate(
      String name, String level, List<SchemaNode> nodes, Set<Typing> typings, boolean key) {
    Candidate(String name, String level, boolean key) {
      this(name, level, new ArrayList<>(), EnumSet.noneOf(Typing.class), key);
    }
  }

  private final Format format;
  private final Map<SchemaNode, TypeInferrer> typeInferrers;
  private final Set<SchemaNode> tables;
  private final boolean isNested;
  private final boolean flattensObjects;
  private final long arrayColumns;
  private final Qualification qualification;
  private final Map<String, Candidate> candidatesByPath = new LinkedHashMap<>();
  private String level = "";

  /** {@code tables} are the arrays whose elements are rows of any table; they yield no columns. */
  ColumnInferrer(
      Format format,
      Settings settings,
      Map<SchemaNode, TypeInferrer> evidence,
      Set<SchemaNode> tables) {
    this.format = format;
    this.typeInferrers = evidence;
    this.tables = tables;
    this.isNested = settings.getValue(FormatOptions.DATA_MODEL) == FormatOptions.DataModel.NESTED;
    this.flattensObjects = settings.getValue(DiscoveryOptions.FLATTEN_OBJECTS);
    int count = settings.getValue(DiscoveryOptions.FLATTEN_ARRAYS);
    this.arrayColumns = count < 0 ? Long.MAX_VALUE : count;
    this.qualification = settings.getValue(DiscoveryOptions.QUALIFY_COLUMNS);
  }

  /**
   * Adds a primary or foreign key: the rows' own {@code _id} if all have one, else a generated
   * number.
   */
  void addKey(String name, SchemaNode rows, boolean primary) {
    boolean own =
        rows.getChildren().stream().anyMatch(child -> child.getEscapedName().equals("_id"));
    candidatesByPath.put(
        rows.getPath() + (own ? "/_id" : "/:_id"), new Candidate(name, "", primary));
  }

  /** The columns of one level of rows, with paths that start with {@code path}. */
  void addRows(SchemaNode rows, String name, String path) {
    level =
        qualification == Qualification.FULL ? rows.getPath().substring(1).replace('/', '.') : name;
    if (rows.hasScalars() || (rows.hasArrays() && !rows.hasObjects())) {
      boolean root = format == Format.JSON && rows.getName().equals("json");
      String own = rows.hasObjects() || path.isEmpty() || root ? "value" : rows.getName();
      addColumn(
          own,
          path.isEmpty() ? "." : path,
          rows,
          rows.hasObjects() || rows.hasArrays() ? Typing.TEXT : Typing.SCALAR);
    }
    addMembers(rows, "", path);
  }

  List<TableModel.Field> buildFields() {
    List<TableModel.Field> fields = new ArrayList<>();
    candidatesByPath.forEach(
        (path, candidate) -> {
          boolean qualified =
              !candidate.level().isEmpty()
                  && (qualification != Qualification.NONE || isNameUsedAtOtherLevel(candidate));
          String name = (qualified ? candidate.level() + "." : "") + candidate.name();
          fields.add(new TableModel.Field(inferColumn(name, candidate), path, candidate.key()));
        });
    return fields;
  }

  /** The name of a column or struct field. An XML prefix stays if a sibling has the same name. */
  static String getFieldName(SchemaNode node, Format format) {
    if (format != Format.XML) {
      return node.getName();
    }
    return (node.hasNameConflict() ? node.getQualifiedName() : node.getName())
        .replaceFirst("^@", "");
  }

  private Column inferColumn(String name, Candidate candidate) {
    if (candidate.typings().contains(Typing.TEXT)) {
      return Column.of(name, ColumnType.STRING);
    }
    return candidate.typings().contains(Typing.NESTED)
        ? NestedTypeInferrer.inferColumn(name, candidate.nodes(), format, typeInferrers)
        : TypeInferrer.mergeNodes(candidate.nodes(), typeInferrers).inferColumn(name);
  }

  private boolean isNameUsedAtOtherLevel(Candidate candidate) {
    return candidatesByPath.values().stream()
        .filter(other -> other.name().equalsIgnoreCase(candidate.name()))
        .findFirst()
        .filter(first -> !first.level().equals(candidate.level()))
        .isPresent();
  }

  private void addMembers(SchemaNode parent, String namePrefix, String parentPath) {
    for (SchemaNode child : parent.getChildren()) {
      if (tables.contains(child)) {
        continue;
      }
      String name = namePrefix + getFieldName(child, format);
      String path =
          format == Format.CSV
              ? child.getName()
              : (parentPath.isEmpty() ? "" : parentPath + "/") + child.getColumnStep();
      long elements = Math.min(arrayColumns, child.getMaxArrayLength());
      if (isNested && (child.isArray() || child.hasObjects())) {
        addColumn(name, path, child, Typing.NESTED);
      } else if (!child.isArray()) {
        addValue(child, name, path);
      } else if (elements == 0) {
        addColumn(
            name,
            format == Format.XML ? getRepeatedXmlPath(child, path) : path,
            child,
            Typing.TEXT);
      } else {
        for (int i = 0; i < elements; i++) {
          addValue(child, name + "." + i, path + "[" + i + "]");
        }
      }
    }
  }

  /** An element's text omits its attributes, so one that has any is read with its tags. */
  private static String getRepeatedXmlPath(SchemaNode element, String path) {
    boolean hasAttributes =
        element.getChildren().stream().anyMatch(child -> child.getName().startsWith("@"));
    return path + (hasAttributes ? "/" + Step.MARKUP : "") + "[*]";
  }

  private void addValue(SchemaNode shape, String name, String path) {
    boolean container = shape.hasObjects() || shape.hasArrays();
    boolean onlyObjects = shape.hasObjects() && !shape.hasScalars() && !shape.hasArrays();
    boolean flattened =
        flattensObjects && !shape.getChildren().isEmpty() && (onlyObjects || !container);
    if (!flattened || shape.hasScalars()) {
      addColumn(name, path, shape, container ? Typing.TEXT : Typing.SCALAR);
    }
    // An XML element's attributes are not in its text, so they always get columns.
    if (flattened || (!container && !shape.getChildren().isEmpty())) {
      addMembers(shape, name + ".", path);
    }
  }

  private void addColumn(String name, String path, SchemaNode node, Typing typing) {
    Candidate candidate =
        candidatesByPath.computeIfAbsent(path, key -> new Candidate(name, level, false));
    // A relational key is always a string.
    candidate.typings().add(candidate.level().isEmpty() ? Typing.TEXT : typing);
    candidate.nodes().add(node);
    checkColumnCount(candidatesByPath.size(), name);
  }

  static void checkColumnCount(int count, String name) {
    if (count > MAX_COLUMNS) {
      throw RsdException.ofFatal(
          "The data has more than "
              + MAX_COLUMNS
              + " columns, such as "
              + Excerpt.of(name)
              + ". If an object's keys are data, make them rows with a row path that ends in '*', or set DataModel=Nested.");
    }
  }
}
