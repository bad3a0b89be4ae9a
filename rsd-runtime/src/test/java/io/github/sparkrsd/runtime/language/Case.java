package io.github.sparkrsd.runtime.language;

import io.github.sparkrsd.testing.Project;
import io.github.sparkrsd.testing.Rsd;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One case of a {@code .cases} file. The README beside those files describes the format. */
record Case(String title, List<String> lines) {
  private static final Path DIRECTORY =
      Project.resolvePath("rsd-runtime/src/test/resources/language");
  private static final Pattern NOT_SCRIPT = Pattern.compile("@\\w+ .*|[#>!?] .*");
  private static final Pattern DECLARES_COLUMNS = Pattern.compile("<\\w+:info|<SharedDataSet");

  /** The cases of the files whose names start with the prefix, with one case per check. */
  static List<Case> loadCases(String prefix) throws IOException {
    List<Case> cases = new ArrayList<>();
    try (Stream<Path> listing = Files.list(DIRECTORY)) {
      for (Path file : listing.sorted().toList()) {
        String name = file.getFileName().toString();
        if (name.startsWith(prefix) && name.endsWith(".cases")) {
          for (String text : Files.readString(file).split("(?m)^(?=== )", -1)) {
            List<String> lines = text.lines().toList();
            String title = name + ": " + lines.get(0).substring("== ".length());
            cases.addAll(new Case(title, lines.subList(1, lines.size())).expandChecks());
          }
        }
      }
    }
    return cases;
  }

  /** Rewrites each "?" line as a case whose one row is the value of its template. */
  List<Case> expandChecks() {
    if (getDirectives("?").isEmpty()) {
      return List.of(this);
    }
    List<Case> checks = new ArrayList<>();
    for (String check : getDirectives("?")) {
      int arrowIndex = check.lastIndexOf(" => ");
      String template = check.substring(0, arrowIndex);
      String expected = check.substring(arrowIndex + " => ".length());
      String body = template.contains("<api:") ? template : "<![CDATA[" + template + "]]>";
      List<String> checkLines =
          new ArrayList<>(lines.stream().filter(l -> !l.startsWith("? ")).toList());
      checkLines.add(
          "<api:set attr=\"check.result\">" + body + "</api:set><api:push item=\"check\"/>");
      checkLines.add("@columns id name result");
      checkLines.add("@select result");
      long line = checkLines.stream().filter(NOT_SCRIPT.asMatchPredicate().negate()).count();
      checkLines.add(
          expected.startsWith("! ") ? "! " + line + ":" + expected.substring(1) : "> " + expected);
      checks.add(new Case(title + ": " + template, checkLines));
    }
    return checks;
  }

  /** Returns the argument of each line that starts with {@code directive}. */
  List<String> getDirectives(String directive) {
    return lines.stream()
        .filter(line -> line.startsWith(directive + " "))
        .map(line -> line.substring(directive.length() + 1).replace('⏎', '\n'))
        .toList();
  }

  Optional<String> findDirective(String directive) {
    return getDirectives(directive).stream().findFirst();
  }

  /** Returns the arguments of {@code directive} as name-value pairs, in order. */
  Map<String, String> getDirectivePairs(String directive, String separator) {
    Map<String, String> pairs = new LinkedHashMap<>();
    for (String line : getDirectives(directive)) {
      String[] parts = line.split(separator, 2);
      pairs.put(parts[0], parts[1]);
    }
    return pairs;
  }

  /** Columns are declared at the end, so that line numbers are those of the case. */
  String getScript() {
    String text =
        lines.stream()
            .filter(NOT_SCRIPT.asMatchPredicate().negate())
            .collect(Collectors.joining("\n"));
    String[] columns = findDirective("@columns").orElse("id name").split(" ", -1);
    return DECLARES_COLUMNS.matcher(text).find()
        ? text
        : text + "\n" + Rsd.ofColumns(columns).withGetBlock("").toText();
  }

  Case withApiUrl(String apiUrl) {
    return new Case(title, lines.stream().map(line -> line.replace("$API", apiUrl)).toList());
  }

  @Override
  public String toString() {
    return title;
  }
}
