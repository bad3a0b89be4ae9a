package io.github.sparkrsd.runtime.execution.analysis;

import io.github.sparkrsd.runtime.common.error.Location;
import io.github.sparkrsd.runtime.execution.analysis.Variables.Variable;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The reads, writes and side effects of a sequence of statements. */
final class Effects {
  enum Trait {
    CALLS,
    PUSHES,
    PUSHES_OUTSIDE_CALLS,
    BREAKS,
    CONTINUES,
    SLEEPS,
    SETS_ROWS_NEXT,
    OUTPUTS,
    READS_INDEX
  }

  /** The variables that may be read before these statements overwrite them. */
  final Set<Variable> uses = new HashSet<>();

  /** The variables that may be written, each with the location of one write. */
  final Map<Variable, Location> writes = new LinkedHashMap<>();

  /** The variables that are overwritten on every path. */
  final Set<Variable> kills = new HashSet<>();

  /** The patterns of all names read, on whatever item. */
  final Set<String> keys = new HashSet<>();

  final Map<Trait, Location> traits = new EnumMap<>(Trait.class);

  boolean hasTrait(Trait trait) {
    return traits.containsKey(trait);
  }

  boolean hasJump() {
    return hasTrait(Trait.BREAKS) || hasTrait(Trait.CONTINUES);
  }

  void addUses(Collection<Variable> read) {
    read.stream().filter(variable -> !kills.contains(variable)).forEach(uses::add);
  }

  /** Appends statements that always run next, unless a jump precedes them. */
  void appendDefinite(Effects next) {
    appendOptional(next);
    kills.addAll(next.kills);
  }

  /** Adds statements that may or may not run next. */
  void appendOptional(Effects next) {
    addUses(next.uses);
    next.writes.forEach(writes::putIfAbsent);
    keys.addAll(next.keys);
    next.traits.forEach(traits::putIfAbsent);
  }

  /** Adds alternatives of which exactly one runs next. */
  void appendAlternatives(List<Effects> alternatives) {
    alternatives.forEach(this::appendOptional);
    Set<Variable> commonKills = new HashSet<>(alternatives.get(0).kills);
    alternatives.forEach(alternative -> commonKills.retainAll(alternative.kills));
    kills.addAll(commonKills);
  }

  /** Removes an item that is reset for each iteration. */
  void removeItem(String item) {
    uses.removeIf(variable -> variable.item().equals(item));
    writes.keySet().removeIf(variable -> variable.item().equals(item));
  }

  /** Finds a loop-carried variable: one execution writes it and the next may read it. */
  Optional<Variable> findCarriedVariable() {
    return writes.keySet().stream().filter(uses::contains).findFirst();
  }
}
