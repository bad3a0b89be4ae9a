package io.github.sparkrsd.cli;

import io.github.sparkrsd.runtime.common.error.Excerpt;
import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.common.redact.SecretNames;
import io.github.sparkrsd.runtime.common.redact.SecretSet;
import io.github.sparkrsd.runtime.common.redact.UrlMasker;
import io.github.sparkrsd.runtime.language.script.ScriptSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads a script line for a diagnostic, and redacts the literals that may be secrets. */
final class SourceLine {
  private static final int MAX_LENGTH = 200;
  private static final Pattern NAME = Pattern.compile("[A-Za-z]+");

  /** Inputs that carry headers, parameters or a body, whose own names may be on another line. */
  private static final Pattern REQUEST_PART = Pattern.compile("(?i)header|param|\\bdata\\b");

  private static final Pattern VALUE =
      Pattern.compile(
          "(?i)(\\b(?:value|default|def)\\s*=\\s*)(\"[^\"]*\"?|'[^']*'?|[^\\s>]+)|(>|^)([^<>]+)(?=<|$)");
  private static final Pattern NAMES_IN_EXPRESSION =
      Pattern.compile("(?<!\\\\)\\[[\\w.@:#-]++(\\s*+\\|\\s*+\\w++(\\(\\))?)*+]?");
  private static final Pattern URL_SECRET =
      Pattern.compile("(?<=//)[^/\\s\"']+(?=@)|(?<=[?&;][\\w.$%-]{1,60}=)[^&\\s\"'\\[{<]+");

  private SourceLine() {}

  /** Empty if the line cannot be read, as in a profile. */
  static Optional<String> of(Path file, int lineNumber) {
    try {
      return ScriptSource.decodeText(file.toString(), Files.readAllBytes(file))
          .lines()
          .skip(lineNumber - 1L)
          .findFirst()
          .map(SourceLine::redactLine);
    } catch (IOException | RsdException e) {
      return Optional.empty();
    }
  }

  private static String redactLine(String rawLine) {
    String line = Terminal.replaceControlChars(rawLine).strip();
    boolean sensitive =
        REQUEST_PART.matcher(line).find()
            || NAME.matcher(line)
                .results()
                .map(MatchResult::group)
                .anyMatch(SecretNames::mayBeSecret);
    line = UrlMasker.maskUrlPaths(URL_SECRET.matcher(line).replaceAll(SecretSet.MASK));
    return Excerpt.truncateText(
        sensitive ? VALUE.matcher(line).replaceAll(SourceLine::redactValue) : line, MAX_LENGTH);
  }

  /** Preserves the attribute and formatter names in expressions, since errors refer to them. */
  private static String redactValue(MatchResult match) {
    int prefixGroup = match.group(1) != null ? 1 : 3;
    String value = match.group(prefixGroup + 1);
    String names =
        NAMES_IN_EXPRESSION
            .matcher(value)
            .results()
            .map(name -> name.group() + "***")
            .collect(Collectors.joining());
    String quote = prefixGroup == 1 ? "\"" : "";
    return Matcher.quoteReplacement(
        match.group(prefixGroup) + (value.isBlank() ? value : quote + "***" + names + quote));
  }
}
