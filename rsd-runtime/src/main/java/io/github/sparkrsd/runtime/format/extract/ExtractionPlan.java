package io.github.sparkrsd.runtime.format.extract;

import io.github.sparkrsd.runtime.data.vector.Column;
import io.github.sparkrsd.runtime.data.vector.ColumnType;
import io.github.sparkrsd.runtime.format.Format;
import io.github.sparkrsd.runtime.format.FormatOptions;
import io.github.sparkrsd.runtime.format.RowSpec;
import io.github.sparkrsd.runtime.format.RowSpec.Cardinality;
import io.github.sparkrsd.runtime.format.RowSpec.Field;
import io.github.sparkrsd.runtime.format.path.ParsedPath;
import io.github.sparkrsd.runtime.format.path.PathPredicate;
import io.github.sparkrsd.runtime.format.path.Step;
import io.github.sparkrsd.runtime.format.path.Traversal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A spec compiled for resolved row paths: scopes, field bindings and the path tree. */
public final class ExtractionPlan {
  /** The rank of a synthetic key, which a real {@code _id} replaces. */
  static final int SYNTHETIC_KEY_RANK = Integer.MAX_VALUE;

  static final int NOT_A_KEY = -1;

  /**
   * A selected field.
   *
   * @param keyRank if the field may be the number of its scope's occurrence, the rank of that
   */
  record FieldBinding(int field, Scope scope, int keyRank) {}

  public final Format format;

  /** The number of fields: those of the spec, then the hidden ones. */
  public final int fieldCount;

  final boolean hasJoinFilters;
  final MatchStateCompiler paths = new MatchStateCompiler();
  final HiddenFields hiddenFields;

  final List<String> documentPaths;
  public final List<Scope> scopes = new ArrayList<>();
  final List<FieldBinding> bindings = new ArrayList<>();
  public final PathNode root;

  /** The scope of each declared field, selected or not. */
  public final Map<String, Scope> scopesByFieldPath = new HashMap<>();

  /** The first interpretation of each declared field's path. */
  public final Map<String, List<Step>> stepsByFieldPath = new HashMap<>();

  /** Every interpretation of every declared field's path. */
  public final List<List<Step>> fieldSegments = new ArrayList<>();

  /** The first interpretation of each declared field that is not in the envelope. */
  public final List<List<Step>> primaryRowFieldSegments = new ArrayList<>();

  /**
   * By scope, the occurrence count in the last document. A sizing hint, so data races are harmless.
   */
  final int[] lastCounts;

  /** By field, the bytes per value in the last batch. Also a sizing hint. */
  final int[] lastWidths;

  private final Scope document = new Scope();

  private final Set<String> headers = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<Integer, Column> xmlMatchTypes = new HashMap<>();
  private final AtomicInteger memberIds = new AtomicInteger();

  public ExtractionPlan(RowSpec spec, ResolvedRowPaths rows) {
    format = spec.format();

    List<Field> fields = spec.selectRescueInputs().fields();
    hiddenFields = new HiddenFields(fields.size());
    documentPaths = spec.documentPaths();
    rows.levels().forEach(document::addLevel);
    document.listInto(scopes);
    boolean makesKeys = spec.settings().getValue(FormatOptions.DATA_MODEL).expandsArrays();
    for (int i = 0; i < fields.size() && !rows.levels().isEmpty(); i++) {
      addField(i, fields.get(i), rows.levels().get(rows.bases().get(i)), makesKeys);
    }
    for (int i = 0; i < documentPaths.size(); i++) {
      addValue(i, resolveDocumentPath(documentPaths.get(i)));
    }
    for (int i = 0; i < DocumentValues.STATUS_PATHS.size(); i++) {
      addValue(documentPaths.size() + i, resolveStatusPath(DocumentValues.STATUS_PATHS.get(i)));
    }
    for (Scope scope : scopes) {
      addScopeFilter(scope);
      if (scope.isInRows() && !hiddenFields.rescueTargets.isEmpty()) {
        RescueCompiler.addRescuer(this, scope);
      }
    }
    fieldCount = hiddenFields.getTotalCount();
    hasJoinFilters = scopes.stream().anyMatch(scope -> scope.joinFilter != null);
    root = new PathNode(this, paths.states, document);
    lastCounts = new int[scopes.size()];
    lastWidths = new int[fieldCount];
  }

  /** Returns the index of a new hidden field of {@code scope}. */
  int addHiddenField(Scope scope) {
    int field = hiddenFields.addField();
    bindings.add(new FieldBinding(field, scope, NOT_A_KEY));
    return field;
  }

  private void addScopeFilter(Scope scope) {
    PathPredicate predicate = scope.step.predicate();
    if (predicate == null) {
      return;
    }
    ScopeFilter filter = new ScopeFilter(predicate, hiddenFields.getTotalCount());
    for (PathPredicate.Operand operand : predicate.operands()) {
      scope.positional |= isPositional(operand.interpretations().get(0), scope);
      paths.addOperand(
          Slot.Kind.SCOPE_OPERAND, addHiddenField(scope), operand, scope.getSteps(), scope);
    }
    if (scope.isOptional()) {
      scope.joinFilter = filter;
    } else {
      hiddenFields.rowFilters.add(filter);
    }
  }

  /** Whether the path reads an occurrence of {@code scope} as a scalar or by position. */
  private static boolean isPositional(List<Step> inScope, Scope scope) {
    return inScope.isEmpty()
        || inScope.get(0).isKeyword(Step.MARKUP)
        || (inScope.get(0).isKeyword(Step.NAME) && scope.level && scope.step.isWildcard())
        || inScope.get(0).toArrayIndex() != Step.ANY_INDEX;
  }

  int nextMemberId() {
    return memberIds.getAndIncrement();
  }

  /** Whether some field, even an unused one, reads this CSV header. */
  public boolean isHeader(String name) {
    return headers.contains(name);
  }

  boolean isAttribute(String name) {
    return format == Format.XML && name.startsWith("@");
  }

  /** The interpretations of a column's path for rows at {@code base}, most likely first. */
  static List<List<Step>> resolveInterpretations(String pathText, Format format, List<Step> base) {
    if (format == Format.CSV) {
      String last = ParsedPath.of(pathText, format.toPathDialect()).getLastStepText();
      return Stream.of(pathText.strip(), pathText.startsWith("/") ? last : pathText.strip())
          .distinct()
          .map(header -> Step.concatSteps(base, List.of(Step.of(header))))
          .toList();
    }
    ParsedPath path = ParsedPath.of(pathText, format.toPathDialect());
    List<List<Step>> readings = new ArrayList<>();
    if (!path.isAbsolute() || path.isAtAnyDepth()) {
      path.getInterpretations().forEach(steps -> readings.add(Step.resolveRelative(base, steps)));
    }
    readings.addAll(path.getAbsoluteInterpretations());
    if (format == Format.XML) {
      readings.addAll(Step.getAttributeInterpretations(readings, 2));
    }
    return readings;
  }

  private void addField(int number, Field field, List<Step> base, boolean makesKeys) {
    if (field.isRescuedData()) {
      if (field.cardinality() != Cardinality.NONE) {
        hiddenFields.rescueTargets.add(number);
      }
      return;
    }
    String owner = format == Format.CSV ? null : ParsedPath.findKeyOwner(field.path());
    if (owner != null) {
      Scope scope = findKeyScope(owner, base);
      if (scope != null && field.cardinality() != Cardinality.NONE) {
        bindings.add(new FieldBinding(number, scope, 0));
      }
      return;
    }
    List<List<Step>> readings = resolveInterpretations(field.path(), format, base);
    Scope scope =
        readings.stream()
            .map(document::findDeepestScope)
            .max(Comparator.comparing(s -> s.depth))
            .orElseThrow();
    readings =
        readings.stream().filter(r -> document.findDeepestScope(r) == scope).distinct().toList();
    if (format == Format.CSV) {
      readings.forEach(steps -> headers.add(steps.get(1).name()));
    }
    List<Step> inScope = readings.get(0).subList(scope.depth, readings.get(0).size());
    scopesByFieldPath.put(field.path(), scope);
    stepsByFieldPath.put(field.path(), readings.get(0));
    fieldSegments.addAll(readings);
    // A path into another list suggests that the row path is mistyped.
    if (!inScope.isEmpty()
        && !inScope.get(inScope.size() - 1).isKeyword(Step.NAME)
        && (scope.children.isEmpty() || inScope.size() > 1)
        && !field.path().equalsIgnoreCase("dummy")) {
      primaryRowFieldSegments.add(readings.get(0));
    }
    scope.positional |= isPositional(inScope, scope);
    if (field.cardinality() == Cardinality.NONE || (inScope.isEmpty() && scope == document)) {
      return;
    }
    boolean key = makesKeys && inScope.size() == 1 && inScope.get(0).isKeyword("_id");
    bindings.add(new FieldBinding(number, scope, key ? SYNTHETIC_KEY_RANK : NOT_A_KEY));
    boolean isList = field.cardinality() == Cardinality.ALL;
    for (int rank = 0; rank < readings.size(); rank++) {
      List<Step> steps = readings.get(rank);
      if (field.nestedType() != null && takesTypedMatches(field.nestedType(), steps, inScope)) {
        addTypedPath(number, rank, field.nestedType(), steps, scope);
      } else if (isList || (format == Format.XML && selectsEveryMatch(inScope))) {
        paths.addPath(new Slot(Slot.Kind.EVERY, number, rank), Traversal.EVERY, steps, scope);
      } else if (selectsEveryMatch(inScope)) {
        addJsonList(new Slot(Slot.Kind.EVERY_JSON, number, rank), steps, scope);
      } else {
        paths.addPath(new Slot(Slot.Kind.FIELD, number, rank), Traversal.FIRST, steps, scope);
      }
    }
  }

  /** Whether the plain text of a match is not yet the JSON text of a value of {@code type}. */
  private boolean takesTypedMatches(Column type, List<Step> steps, List<Step> inScope) {
    Step last = steps.get(steps.size() - 1);
    return !last.isKeyword(Step.NAME)
        && !last.isKeyword(Step.MARKUP)
        && (format == Format.XML
            || (format == Format.JSON
                && type.type() == ColumnType.VARIANT
                && !selectsEveryMatch(inScope)));
  }

  private void addTypedPath(int number, int rank, Column type, List<Step> steps, Scope scope) {
    Slot first = new Slot(Slot.Kind.FIELD, number, rank);
    if (format == Format.JSON) {
      // A variant needs the quotes, to tell "1" from 1.
      paths.addPath(
          first, Traversal.FIRST, Step.concatSteps(steps, List.of(Step.of(Step.MARKUP))), scope);
    } else if (type.type() == ColumnType.ARRAY
        || selectsEveryMatch(steps.subList(scope.depth, steps.size()))) {
      xmlMatchTypes.put(number, type.type() == ColumnType.ARRAY ? type.getElement() : type);
      paths.addPath(new Slot(Slot.Kind.EVERY_JSON, number, rank), Traversal.EVERY, steps, scope);
    } else {
      xmlMatchTypes.put(number, type);
      paths.addPath(first, Traversal.FIRST, steps, scope);
    }
  }

  /** The type of each XML element that {@code slot} takes, if it belongs to a nested column. */
  public @Nullable Column findXmlMatchType(Slot slot) {
    return switch (slot.kind()) {
      case FIELD, EVERY_JSON -> xmlMatchTypes.get(slot.index());
      case CONDITIONAL -> findXmlMatchType(paths.elementFilters.get(slot.index()).target());
      default -> null;
    };
  }

  /** In JSON, a path that only ends in {@code [*]} selects an array unchanged. */
  private boolean selectsEveryMatch(List<Step> inScope) {
    int starCount = inScope.stream().mapToInt(Step::starCount).sum();
    return starCount > 0
        && !(format == Format.JSON
            && starCount == 1
            && inScope.get(inScope.size() - 1).starCount() == 1
            && inScope.get(inScope.size() - 1).predicate() == null);
  }

  private void addJsonList(Slot slot, List<Step> steps, Scope scope) {
    List<Step> expanded = new ArrayList<>(steps.subList(0, scope.depth));
    for (Step step : steps.subList(scope.depth, steps.size())) {
      expanded.add(step);
      // A star after an index or another star selects the elements of an inner array.
      int innerCount = step.starCount() - (step.index() == Step.ANY_INDEX ? 1 : 0);
      expanded.addAll(Collections.nCopies(Math.max(0, innerCount), Step.of(Step.ANY_NAME)));
    }
    Step last = expanded.get(expanded.size() - 1);
    Traversal traversal = Traversal.ofEveryMatch(expanded);
    if (last.isKeyword(Step.NAME)) {
      paths.addPath(
          new Slot(Slot.Kind.EVERY, slot.index(), slot.rank()), traversal, expanded, scope);
      return;
    }
    if (!last.isKeyword(Step.MARKUP)) {
      expanded.add(Step.of(Step.MARKUP));
    }
    paths.addPath(slot, traversal, expanded, scope);
  }

  private @Nullable Scope findKeyScope(String owner, List<Step> base) {
    for (List<Step> steps : resolveInterpretations(owner, format, base)) {
      Scope scope = document.findDeepestScope(steps);
      if (scope.depth == steps.size()) {
        return scope;
      }
    }
    return scopes.stream().filter(s -> s.step.matchesKey(owner)).findFirst().orElse(null);
  }

  private List<List<Step>> resolveDocumentPath(String pathText) {
    List<Step> root = List.of(format == Format.JSON ? Step.JSON_ROOT : Step.of(Step.ANY_NAME));
    return format == Format.CSV ? List.of() : resolveInterpretations(pathText, format, root);
  }

  /** A field on the row path or inside a row is data, not the status of the response. */
  private List<List<Step>> resolveStatusPath(String path) {
    return resolveDocumentPath(path).stream()
        .filter(
            steps -> {
              Scope scope = document.findDeepestScope(steps);
              return scope.depth < steps.size() && !(scope.level && scope.children.isEmpty());
            })
        .toList();
  }

  private void addValue(int number, List<List<Step>> readings) {
    for (int rank = 0; rank < readings.size(); rank++) {
      Scope scope = document.findDeepestScope(readings.get(rank));
      Slot.Kind kind = scope.isInRows() ? Slot.Kind.LAST_VALUE : Slot.Kind.VALUE;
      if (!readings.get(rank).isEmpty()) {
        paths.addPath(new Slot(kind, number, rank), Traversal.ANY, readings.get(rank), scope);
      }
    }
  }
}
