package io.github.sparkrsd.runtime.language.script;

import io.github.sparkrsd.runtime.language.formatter.FormatterTrait;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;

/** The names that a script references, collected during compilation. */
public final class SymbolUsage {
  private static final Pattern URL = Pattern.compile("(?i)\\s*https?://");

  final Set<AttributeName> reads = new HashSet<>();
  final Set<String> placeholders = new HashSet<>();
  final Set<String> urlLiterals = new HashSet<>();
  final Set<String> replacedPlaceholders = new HashSet<>();
  private final Set<String> readOutsideCalls = new HashSet<>();
  private final Set<String> writtenOutsideCalls = new HashSet<>();

  public void recordRead(Reference reference, boolean insideCall) {
    AttributeName name = reference.toNamePattern();
    reads.add(name);
    if (name.item().isEmpty() && !insideCall) {
      readOutsideCalls.add(name.key());
    }
  }

  public void recordWrite(Reference reference, boolean insideCall) {
    AttributeName name = reference.toNamePattern();
    if (name.item().isEmpty() && !insideCall) {
      writtenOutsideCalls.add(name.key());
    }
  }

  /** Records URL literals and placeholders, including those that the script itself replaces. */
  public void recordValue(Template value) {
    addUrlLiterals(value);
    for (Template.Part part : value.parts()) {
      if (part instanceof Template.Literal literal) {
        Placeholders.PATTERN
            .matcher(literal.text())
            .results()
            .forEach(match -> placeholders.add(AttributeName.toLowerCase(match.group(1))));
      } else if (part instanceof Template.Expression expression) {
        expression.pipes().stream()
            .filter(pipe -> pipe.formatter().hasTrait(FormatterTrait.REPLACES_SUBSTRING))
            .map(pipe -> pipe.arguments().get(0).getLeadingText())
            .flatMap(searchText -> Placeholders.PATTERN.matcher(searchText).results())
            .forEach(match -> replacedPlaceholders.add(AttributeName.toLowerCase(match.group(1))));
      }
    }
  }

  private void addUrlLiterals(Template template) {
    for (Template.Part part : template.parts()) {
      if (part instanceof Template.Literal literal && URL.matcher(literal.text()).lookingAt()) {
        urlLiterals.add(literal.text());
      } else if (part instanceof Template.Expression expression) {
        expression.pipes().forEach(pipe -> pipe.arguments().forEach(this::addUrlLiterals));
      }
    }
  }

  /** Inside a call, an unqualified name refers to the row, not to the input of that name. */
  boolean readsInput(String key) {
    return reads.stream()
            .anyMatch(name -> name.item().equals(AttributeName.INPUT) && name.key().equals(key))
        || (readOutsideCalls.contains(key) && !writtenOutsideCalls.contains(key));
  }
}
