package io.github.sparkrsd.runtime.format.extract;

import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.format.Format;
import io.github.sparkrsd.runtime.format.FormatOptions;
import io.github.sparkrsd.runtime.format.FormatOptions.DataModel;
import io.github.sparkrsd.runtime.format.RowSpec;
import io.github.sparkrsd.runtime.format.path.ParsedPath;
import io.github.sparkrsd.runtime.format.path.PathDialect;
import io.github.sparkrsd.runtime.format.path.Step;
import io.github.sparkrsd.runtime.format.schema.SchemaNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Resolves the row paths from their declared text and, if necessary, a document's schema. */
public final class RowPathResolver {
  public static final List<Step> CSV_ROWS = List.of(Step.of("csv"));

  private final RowSpec spec;
  private final DataModel model;
  private final List<String> pathTexts;
  private final List<List<Step>> declared;
  private final List<RowDetector.CandidatePaths> candidates;

  public RowPathResolver(RowSpec spec) {
    this.spec = spec;
    this.candidates = RowDetector.createCandidatePaths(spec);
    this.model = spec.settings().getValue(FormatOptions.DATA_MODEL);
    this.pathTexts = spec.format() == Format.CSV ? List.of() : ParsedPath.splitList(spec.rowPath());
    this.declared =
        spec.format() == Format.CSV
            ? List.of(CSV_ROWS)
            : pathTexts.stream().map(this::parseRowPath).toList();
  }

  /** The row paths for every document, or null if they depend on the document. */
  public @Nullable ResolvedRowPaths resolveStatically() {
    boolean relative = spec.fields().stream().anyMatch(field -> isRelative(field.path()));
    if (declared.isEmpty()
        || namesOnlyJson()
        || searchesAnyDepth()
        || (relative && selectLevels(declared).size() > 1)) {
      return null;
    }
    return ResolvedRowPaths.of(selectLevels(declared), spec.fields().size());
  }

  /** The row paths for a document with the given schema. */
  public ResolvedRowPaths resolveForDocument(SchemaNode document) {
    if (declared.isEmpty()) {
      return withBases(
          selectLevels(new RowDetector(spec.format(), candidates, document).detectLevels(model)),
          document);
    }
    if (namesOnlyJson()) {
      return withBases(
          List.of(new RowDetector(spec.format(), candidates, document).resolveJsonRoot()),
          document);
    }
    return searchesAnyDepth()
        ? resolveAgainstSchema(document)
        : withBases(selectLevels(declared), document);
  }

  private boolean searchesAnyDepth() {
    return pathTexts.stream()
        .anyMatch(path -> ParsedPath.of(path, spec.format().toPathDialect()).isAtAnyDepth());
  }

  /** Only one location is read, so the rows of a second one would be lost. */
  private void requireOneLocation(String rowPath, List<SchemaNode> found, SchemaNode document) {
    ParsedPath path = ParsedPath.of(rowPath, spec.format().toPathDialect());
    if (found.isEmpty() || !path.isAtAnyDepth()) {
      return;
    }
    Set<SchemaNode> covered = new HashSet<>(found);
    found.forEach(node -> covered.addAll(node.getDescendants()));
    for (SchemaNode node : document.getDescendants()) {
      for (SchemaNode match : node.findAll(path.getSteps())) {
        if (!covered.contains(match) && (match.isArray() || !match.getChildren().isEmpty())) {
          throw RsdException.ofFatal(
              "The row path '%s' matches both %s and %s. Set it to one of these paths."
                  .formatted(rowPath, found.get(0).getPath(), match.getPath()));
        }
      }
    }
  }

  /** The path of the detected row array, if it is one array below the root; else empty. */
  public String getDetectedListPath(ResolvedRowPaths choice, SchemaNode document) {
    if (!declared.isEmpty() || model.expandsArrays()) {
      return "";
    }
    return choice.levels().stream()
        .filter(level -> level.size() > 1)
        .flatMap(level -> document.findAll(level).stream())
        .filter(node -> node.getMaxArrayLength() > 1)
        .map(SchemaNode::getPath)
        .findFirst()
        .orElse("");
  }

  /** Whether the document has some row path, in any interpretation. */
  public boolean matchesDocument(SchemaNode document) {
    return pathTexts.stream()
        .anyMatch(path -> !document.findByRowPath(path, spec.format()).isEmpty());
  }

  /** XML has no empty array: the rows' parent is there, with nothing in it that could be a row. */
  public boolean isEmptyXmlList(SchemaNode document) {
    if (spec.format() != Format.XML || declared.isEmpty() || declared.get(0).size() < 2) {
      return false;
    }
    List<SchemaNode> parents =
        document.findAll(declared.get(0).subList(0, declared.get(0).size() - 1));
    return !parents.isEmpty()
        && parents.get(0).getChildren().stream()
            .noneMatch(c -> c.isArray() || !c.getChildren().isEmpty());
  }

  /** The row paths in the interpretation that matches {@code document}, with its exact names. */
  public ResolvedRowPaths resolveAgainstSchema(SchemaNode document) {
    List<List<Step>> levels = new ArrayList<>();
    for (int i = 0; i < declared.size(); i++) {
      List<SchemaNode> found = document.findByRowPath(pathTexts.get(i), spec.format());
      requireOneLocation(pathTexts.get(i), found, document);
      levels.add(
          found.size() == 1
              ? applyDocumentNames(declared.get(i), found.get(0).getSteps())
              : declared.get(i));
    }
    return declared.isEmpty()
        ? resolveForDocument(document)
        : withBases(selectLevels(levels), document);
  }

  private static List<Step> applyDocumentNames(List<Step> declared, List<Step> found) {
    if (declared.size() != found.size()) {
      boolean plain =
          declared.stream().allMatch(s -> s.index() == Step.ANY_INDEX && !s.isWildcard());
      return plain ? transferPredicates(declared, found) : declared;
    }
    return IntStream.range(0, found.size())
        .mapToObj(
            i ->
                declared.get(i).isWildcard()
                    ? declared.get(i)
                    : declared.get(i).withName(found.get(i).name(), found.get(i).prefix()))
        .toList();
  }

  /** Aligns the paths at their ends. Returns {@code declared} if a predicate finds no step. */
  private static List<Step> transferPredicates(List<Step> declared, List<Step> found) {
    List<Step> steps = new ArrayList<>(found);
    int index = found.size() - 1;
    for (int i = declared.size() - 1; i >= 0; i--) {
      Step step = declared.get(i);
      boolean isAligned = index >= 0 && step.matchesKey(found.get(index).getQualifiedName());
      if (step.predicate() != null && !isAligned) {
        // A dot in the name was read in another way, so only the last part is common.
        isAligned = index >= 0 && getLastPart(step).equalsIgnoreCase(getLastPart(found.get(index)));
        if (!isAligned) {
          return declared;
        }
      }
      if (isAligned) {
        steps.set(index, found.get(index).withSelection(0, step.predicate()));
        index--;
      }
    }
    return steps;
  }

  private static String getLastPart(Step step) {
    return step.name().substring(step.name().lastIndexOf('.') + 1);
  }

  private List<Step> parseRowPath(String path) {
    return ParsedPath.ofRowPath(path, spec.format().toPathDialect())
        .getAbsoluteInterpretations()
        .get(0);
  }

  private boolean namesOnlyJson() {
    return spec.format() == Format.JSON
        && pathTexts.size() == 1
        && ParsedPath.of(pathTexts.get(0), PathDialect.JSON).isJsonRootName();
  }

  private boolean isRelative(String path) {
    return !ParsedPath.of(path, spec.format().toPathDialect()).isAbsolute()
        && !path.equalsIgnoreCase("dummy")
        && !path.equals(Step.RESCUED);
  }

  /** A relational table has the rows of one level: the deepest that its columns reach into. */
  private List<List<Step>> selectLevels(List<List<Step>> levels) {
    if (model != DataModel.RELATIONAL || levels.size() < 2) {
      return levels;
    }
    List<Step> deepest = null;
    for (List<Step> level : levels) {
      Scope top = new Scope();
      top.addLevel(level);
      boolean reached =
          spec.fields().stream()
              .map(field -> toOrdinaryPath(field.path()))
              .map(path -> ParsedPath.of(path, spec.format().toPathDialect()))
              .filter(ParsedPath::isAbsolute)
              .map(path -> path.getAbsoluteInterpretations().get(0))
              .anyMatch(
                  steps ->
                      top.findDeepestScope(steps).depth == level.size()
                          && steps.size() > level.size());
      if (reached && (deepest == null || level.size() > deepest.size())) {
        deepest = level;
      }
    }
    return List.of(deepest == null ? levels.get(0) : deepest);
  }

  /** A synthetic key lies in its owner, as a field would. */
  private static String toOrdinaryPath(String path) {
    String owner = ParsedPath.findKeyOwner(path);
    return owner == null ? path : owner + "/_id";
  }

  /** A relative path starts from the first level in which the document has it. */
  private ResolvedRowPaths withBases(List<List<Step>> levels, SchemaNode document) {
    List<Integer> bases = new ArrayList<>();
    for (RowSpec.Field field : spec.fields()) {
      int base = 0;
      while (base < levels.size() - 1 && !canResolve(field.path(), levels.get(base), document)) {
        base++;
      }
      bases.add(base);
    }
    return new ResolvedRowPaths(levels, bases);
  }

  private boolean canResolve(String path, List<Step> base, SchemaNode document) {
    return !isRelative(path)
        || ParsedPath.of(path, spec.format().toPathDialect()).getInterpretations().stream()
            .anyMatch(steps -> !document.findAll(Step.concatSteps(base, steps)).isEmpty());
  }
}
