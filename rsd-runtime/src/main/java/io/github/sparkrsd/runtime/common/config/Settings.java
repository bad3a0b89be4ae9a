package io.github.sparkrsd.runtime.common.config;

import io.github.sparkrsd.runtime.common.error.RsdException;
import java.io.Serializable;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** An immutable map of options. Names ignore case and spaces. */
public final class Settings implements Serializable {
  private static final long serialVersionUID = 1L;
  public static final Settings NONE = new Settings(new TreeMap<>());

  /** {@code secrets} are the parts of {@code value} that came from secret references. */
  private record Entry(String name, String value, List<String> secrets) implements Serializable {}

  private final Map<String, Entry> entries;

  private Settings(Map<String, Entry> entries) {
    this.entries = entries;
  }

  /**
   * Expands the connection string options. A separate option takes precedence over an entry of a
   * connection string. Secret references are not resolved.
   */
  public static Settings of(Map<String, String> options) {
    return expandConnectionStrings(options, entry -> entry);
  }

  /**
   * As {@link #of(Map)}, and resolves secret references from {@code store}. Only for options that
   * the user supplied: a script, a profile, a filter or a response must not read secrets.
   */
  public static Settings of(Map<String, String> options, SecretReferences.Store store) {
    return expandConnectionStrings(options, entry -> resolveReferences(entry, store));
  }

  /** Expands before it resolves, so that a {@code ;} or a quote in a secret remains text. */
  private static Settings expandConnectionStrings(
      Map<String, String> options, UnaryOperator<Entry> resolver) {
    Map<String, Entry> entries = new TreeMap<>(NONE.withOverrides(options).entries);
    Set<String> verbatimKeys = new HashSet<>(Set.of(normalizeName(ReadOptions.SCRIPT.name())));
    for (Option<String> option : ReadOptions.CONNECTION_STRING_OPTIONS) {
      String key = normalizeName(option.name());
      verbatimKeys.add(key);
      Entry packed =
          entries.computeIfPresent(
              key,
              (unused, entry) ->
                  SecretReferences.isReference(entry.value()) ? resolver.apply(entry) : entry);
      if (packed != null) {
        Map<String, Entry> unpacked = new TreeMap<>();
        ConnectionString.parsePairs(option.name(), packed.value())
            .forEach(
                (name, value) ->
                    unpacked.put(
                        normalizeName(name),
                        new Entry(
                            name, value, packed.secrets().isEmpty() ? List.of() : List.of(value))));
        unpacked.forEach(entries::putIfAbsent);
      }
    }
    entries.replaceAll((key, entry) -> verbatimKeys.contains(key) ? entry : resolver.apply(entry));
    return new Settings(entries);
  }

  private static Entry resolveReferences(Entry entry, SecretReferences.Store store) {
    if (!entry.secrets().isEmpty()) {
      return entry;
    }
    SecretReferences.Resolution resolution =
        SecretReferences.resolveReferences(entry.name(), entry.value(), store);
    return new Entry(entry.name(), resolution.text(), resolution.secrets());
  }

  /** Normalizes {@code name} for comparison. */
  public static String normalizeName(String name) {
    return name.replace(" ", "").strip().toLowerCase(Locale.ROOT);
  }

  public @Nullable String getRawValue(String name) {
    Entry entry = entries.get(normalizeName(name));
    return entry == null ? null : entry.value();
  }

  /** The parts of the option's value that came from secret references. */
  public List<String> getResolvedSecrets(String name) {
    Entry entry = entries.get(normalizeName(name));
    return entry == null ? List.of() : entry.secrets();
  }

  /** The option's value, else its default. A blank value counts as absent. */
  public <T> Optional<T> findValue(Option<T> option) {
    String text = hasValue(option) ? getRawValue(option.name()) : option.defaultText();
    return Optional.ofNullable(text)
        .map(value -> option.parseValue(value, !getResolvedSecrets(option.name()).isEmpty()));
  }

  /** As {@link #findValue}, for an option that has a default or is required. */
  public <T> T getValue(Option<T> option) {
    return findValue(option)
        .orElseThrow(() -> RsdException.ofFatal("Option " + option.name() + " is required."));
  }

  /** Whether the option has a non-blank value. */
  public boolean hasValue(Option<?> option) {
    String text = getRawValue(option.name());
    return text != null && !text.isBlank();
  }

  public Settings withOption(String name, String value) {
    return withOverrides(Map.of(name, value));
  }

  /** Moves the value of option {@code from}, with its resolved secrets, to option {@code to}. */
  public Settings withRenamedOption(String from, String to) {
    TreeMap<String, Entry> renamed = new TreeMap<>(entries);
    Entry entry = renamed.remove(normalizeName(from));
    if (entry != null) {
      renamed.put(normalizeName(to), new Entry(to, entry.value(), getResolvedSecrets(from)));
    }
    return new Settings(renamed);
  }

  public Settings withOverrides(Map<String, String> overrides) {
    if (overrides.isEmpty()) {
      return this;
    }
    TreeMap<String, Entry> merged = new TreeMap<>(entries);
    overrides.forEach(
        (name, value) -> merged.put(normalizeName(name), new Entry(name, value, List.of())));
    return new Settings(merged);
  }

  public Settings withOverrides(Settings overrides) {
    TreeMap<String, Entry> merged = new TreeMap<>(entries);
    merged.putAll(overrides.entries);
    return new Settings(merged);
  }

  public Settings withDefaults(Map<String, String> defaults) {
    return NONE.withOverrides(defaults).withOverrides(this);
  }

  /** The options that {@code other} lacks or has with another value. */
  public Settings withoutMatching(Settings other) {
    TreeMap<String, Entry> remaining = new TreeMap<>(entries);
    remaining.values().removeIf(entry -> entry.value().equals(other.getRawValue(entry.name())));
    return new Settings(remaining);
  }

  /** Every option, under the name that the user wrote. */
  public Map<String, String> asMap() {
    Map<String, String> all = new LinkedHashMap<>();
    entries.values().forEach(entry -> all.put(entry.name(), entry.value()));
    return all;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Settings that && entries.equals(that.entries);
  }

  @Override
  public int hashCode() {
    return entries.hashCode();
  }

  /** Names only: any value may be a secret. */
  @Override
  public String toString() {
    return "Settings" + entries.keySet();
  }
}
