package io.github.sparkrsd.runtime.pushdown;

import io.github.sparkrsd.runtime.common.config.Option;
import io.github.sparkrsd.runtime.common.config.ReadOptions;
import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.data.vector.Column;
import io.github.sparkrsd.runtime.language.script.Script;
import io.github.sparkrsd.runtime.language.script.TableInfo;
import io.github.sparkrsd.runtime.language.script.TableInfo.Attr;
import io.github.sparkrsd.runtime.language.script.TableInfo.Input;
import io.github.sparkrsd.runtime.pushdown.Condition.Operator;
import io.github.sparkrsd.runtime.pushdown.ValueDomain.Bound;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Maps the conditions on one column to pushdown targets.
 *
 * @param isInputOnly whether the column is input-only, so that responses do not contain it
 * @param isKey whether joins and ranges may supply its values
 * @param equalityTargets the targets of an equality condition
 * @param batchSize the maximum number of keys in one run, or 0 if the targets take no list
 */
record ColumnMapping(
    Column column,
    boolean isInputOnly,
    boolean isKey,
    List<PushdownTarget> equalityTargets,
    List<PushdownTarget> lowerTargets,
    List<PushdownTarget> upperTargets,
    int batchSize) {

  static ColumnMapping of(
      Column column, Script script, Settings settings, TimeParameterEncoder.ZoneConfig zones) {
    String name = column.name();
    TableInfo info = script.getInfo();
    boolean inputOnly = info.findAttr(name).isEmpty();
    List<FilterMapping> mappings = parseMappings(name, info, settings);
    List<PushdownTarget> equalities = new ArrayList<>();
    List<PushdownTarget> lowers = new ArrayList<>();
    List<PushdownTarget> uppers = new ArrayList<>();
    boolean key = false;
    for (FilterMapping mapping : mappings) {
      PushdownTarget target = createTarget(column, mapping, script, zones);
      boolean bound = mapping.isLowerBound() || mapping.isUpperBound();
      if (bound) {
        (mapping.isLowerBound() ? lowers : uppers).add(target);
      }
      // On a response column, an equality is sent as two widened bounds.
      if (mapping.operators().contains(Operator.IN) && (inputOnly || !bound)) {
        equalities.add(target);
        key |= mapping.placeholder() || info.findInput(mapping.name()).isPresent();
      }
    }
    Input ownInput = info.findInput(name).orElse(null);
    boolean inUrl = InputUsageAnalyzer.isInUrl(name, script);
    boolean unmappedInput = ownInput != null && mappings.isEmpty() && !isRead(name, script);
    // An input that another mapping names and the script never reads is a query parameter.
    boolean parameter = unmappedInput && inputOnly && isParameterOfOther(name, info, settings);
    boolean usesOwnInput =
        ownInput == null
            ? script.readsInput(name) || inUrl
            : isRead(name, script)
                || parameter
                || (unmappedInput
                    && (!inputOnly || InputUsageAnalyzer.mayBeUsed(name, script, settings)));
    boolean isBound =
        Stream.concat(lowers.stream(), uppers.stream())
            .anyMatch(t -> t.name().equalsIgnoreCase(name));
    if (usesOwnInput && (inputOnly || !isBound)) {
      equalities.add(
          new PushdownTarget(
              name,
              true,
              parameter,
              parameter,
              Set.of(),
              new ParameterEncoder(column, ownInput, zones)));
    }
    int batchSize = resolveBatchSize(name, info, settings);
    key |= (ownInput != null || inUrl || batchSize > 0) && !equalities.isEmpty();
    return new ColumnMapping(column, inputOnly, key, equalities, lowers, uppers, batchSize);
  }

  private static int resolveBatchSize(String column, TableInfo info, Settings settings) {
    Optional<Attr> attr = info.findAttr(column);
    Optional<Integer> option =
        settings.findValue(Option.ofInteger("batchSize." + column, null, 0, ""));
    if (option.isPresent() && attr.isEmpty()) {
      throw RsdException.ofFatal(
          "Option batchSize.%1$s names an input, but the rows of a batch take their key from the response. Declare '%1$s' as an attr."
              .formatted(column));
    }
    return option.or(() -> attr.map(Attr::batchSize)).orElse(0);
  }

  private static boolean isParameterOfOther(String input, TableInfo info, Settings settings) {
    return info.getColumns().stream()
        .flatMap(other -> parseMappings(other.name(), info, settings).stream())
        .anyMatch(mapping -> !mapping.placeholder() && mapping.name().equalsIgnoreCase(input));
  }

  private static List<FilterMapping> parseMappings(
      String column, TableInfo info, Settings settings) {
    String option = settings.getRawValue(ReadOptions.FILTER_PREFIX + column);
    if (option != null) {
      return FilterMapping.parseMappings(column, option);
    }
    Optional<Attr> attr = info.findAttr(column).filter(a -> a.filter() != null);
    Optional<Input> input = info.findInput(column);
    String text = attr.map(Attr::filter).or(() -> input.map(Input::filter)).orElse("");
    try {
      return FilterMapping.parseMappings(column, text);
    } catch (RsdException e) {
      throw e.withLocation(
          attr.map(Attr::location).or(() -> input.map(Input::location)).orElseThrow());
    }
  }

  private static PushdownTarget createTarget(
      Column column, FilterMapping mapping, Script script, TimeParameterEncoder.ZoneConfig zones) {
    String name = mapping.name();
    Input declared = script.getInfo().findInput(name).orElse(null);
    boolean read = isRead(name, script);
    // A declared input that the script never reads can only be meant as a parameter.
    boolean parameter = !mapping.placeholder() && (declared == null || !read);
    // A script that reads the value builds its own URL parameter, which must not be replaced.
    boolean overrides =
        script.getInfo().findAttr(column.name()).isEmpty()
            && !read
            && !isRead(column.name(), script);
    return new PushdownTarget(
        name,
        mapping.placeholder() || declared != null || read,
        parameter,
        overrides,
        mapping.operators(),
        new ParameterEncoder(column, declared, zones));
  }

  private static boolean isRead(String name, Script script) {
    return script.readsInput(name) || script.hasPlaceholder(name);
  }

  String getName() {
    return column.name();
  }

  ColumnMapping withOnlyParameters() {
    return new ColumnMapping(
        column,
        isInputOnly,
        isKey,
        equalityTargets.stream().filter(PushdownTarget::isParameter).toList(),
        lowerTargets,
        upperTargets,
        batchSize);
  }

  List<PushdownTarget> getTargets() {
    return Stream.of(equalityTargets, lowerTargets, upperTargets).flatMap(List::stream).toList();
  }

  /** The target that lists the bound's operator. */
  Optional<PushdownTarget> findExactTarget(Bound bound) {
    return getBoundTargets(bound).stream()
        .filter(t -> t.operators().contains(bound.operator()))
        .findFirst();
  }

  /** The best target for a bound that Spark evaluates again. */
  Optional<PushdownTarget> findCoveringTarget(Bound bound) {
    return findExactTarget(bound).or(() -> getBoundTargets(bound).stream().findFirst());
  }

  /**
   * Whether the server evaluates a range on an input-only column: each bound's operator is mapped.
   */
  boolean forwardsRange(ValueDomain domain) {
    return isInputOnly
        && domain.values() == null
        && !domain.getBounds().isEmpty()
        && domain.getBounds().stream().allMatch(bound -> findExactTarget(bound).isPresent());
  }

  /** The values to run the script with, if the conditions reduce to a finite list. */
  Optional<List<Object>> findValues(ValueDomain domain) {
    if (equalityTargets.isEmpty() || forwardsRange(domain)) {
      return Optional.empty();
    }
    if (domain.values() != null) {
      return Optional.of(domain.values());
    }
    boolean sendsBounds = !isInputOnly && !(lowerTargets.isEmpty() && upperTargets.isEmpty());
    return isKey && !sendsBounds
        ? domain.enumerateValues(Binder.MAX_RANGE_VALUE_COUNT)
        : Optional.empty();
  }

  private List<PushdownTarget> getBoundTargets(Bound bound) {
    return bound.isLower() ? lowerTargets : upperTargets;
  }
}
