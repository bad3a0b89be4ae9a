package io.github.sparkrsd.runtime.language;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.language.formatter.Escaper;
import io.github.sparkrsd.runtime.language.formatter.Formatters;
import io.github.sparkrsd.testing.Project;
import io.github.sparkrsd.testing.Request;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LanguageCasesTest {
  private static final int PARALLEL_TASK_COUNT = 3;
  private static final Pattern EXAMPLE_ROW =
      Pattern.compile("(?m)^\\| `.*? \\| .*? \\| (.*?) \\| `(.*)` \\| `(.*)` \\|$");
  private static final Pattern CODE = Pattern.compile("`'(.*?)'`|`(.*?)`");

  @AutoClose private static final CaseServer API = new CaseServer();

  static List<Case> loadCases() throws IOException {
    return Case.loadCases(System.getProperty("cases", ""));
  }

  /** The examples of the formatter reference, which its own test checks against the definitions. */
  static Stream<Case> loadExamples() throws IOException {
    String page =
        Files.readString(Project.resolvePath("docs/formatters.md")).replace("<tab>", "\t");
    return EXAMPLE_ROW
        .matcher(page)
        .results()
        .flatMap(
            row ->
                createExampleCases(row.group(1), row.group(2).replace("\\|", "|"), row.group(3)));
  }

  private static Stream<Case> createExampleCases(String inputs, String call, String result) {
    List<String> lines = new ArrayList<>();
    for (Matcher input = CODE.matcher(inputs); input.find(); ) {
      String value =
          Escaper.XML.escapeText(Objects.requireNonNullElse(input.group(1), input.group(2)));
      lines.add("<api:setc attr=\"x#\" value=\"" + value + "\"/>");
      // The record functions show the current record as their input.
      lines.add("<api:setc attr=\"_record\" value=\"" + value + "\"/>");
    }
    lines.add("? [x | " + call + "] => " + result);
    return new Case("example", lines).expandChecks().stream();
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource({"loadCases", "loadExamples"})
  @Timeout(30)
  void producesExpectedResult(Case caseTemplate) {
    Case testCase = API.serveCase(caseTemplate);
    Optional<String> error = testCase.findDirective("!");
    if (error.isPresent()) {
      assertFails(testCase, 1, error.get());
      assertFails(testCase, PARALLEL_TASK_COUNT, error.get());
      return;
    }
    CaseReader reader = new CaseReader(testCase);

    String log = captureLog(() -> assertRows(testCase, reader.readRows(1, API.getPetsUri())));

    assertRequests(testCase);
    testCase
        .getDirectives("@logs")
        .forEach(part -> assertThat(log).as(testCase.title()).contains(part));
    List<String> warnings = testCase.getDirectives("@warns");
    assertThat(reader.getWarnings()).as(testCase.title()).hasSameSizeAs(warnings);
    warnings.forEach(
        part -> assertThat(reader.getWarnings()).anyMatch(text -> text.contains(part)));
    assertThat(reader.readRows(PARALLEL_TASK_COUNT, API.getPetsUri()))
        .as("%s, split over tasks", testCase)
        .containsExactlyInAnyOrderElementsOf(testCase.getDirectives(">"));
  }

  @Test
  void everyFormatterHasACase() throws IOException {
    String scripts = Case.loadCases("").stream().map(Case::getScript).collect(Collectors.joining());
    Set<String> called =
        Pattern.compile("\\| *(\\w+)|\\[(\\w+)\\(")
            .matcher(scripts)
            .results()
            .map(call -> Objects.requireNonNullElse(call.group(1), call.group(2)))
            .collect(Collectors.toSet());

    assertThat(Formatters.getNames().stream().filter(name -> !called.contains(name))).isEmpty();
  }

  private static void assertRows(Case testCase, List<String> rows) {
    assertThat(rows).as(testCase.title()).isEqualTo(testCase.getDirectives(">"));
  }

  private static void assertFails(Case testCase, int taskCount, String error) {
    String[] parts = error.split(": ", 2);
    String location = parts[0].contains(":") ? parts[0] : CaseReader.FILE + ":" + parts[0];
    assertThatThrownBy(
            () -> new CaseReader(testCase).readRows(taskCount, API.getPetsUri()), testCase.title())
        .as(testCase.title())
        .isInstanceOf(RsdException.class)
        .hasMessageStartingWith(location + ": ")
        .hasMessageContaining(parts[1]);
  }

  private static void assertRequests(Case testCase) {
    List<List<String>> expected =
        testCase.getDirectives("@sent").stream()
            .map(line -> List.of(line.split(" ~ ", -1)))
            .toList();
    if (expected.isEmpty()) {
      return;
    }
    List<Request> actual = API.getRequests();
    if (testCase.getDirectives("@order").contains("any")) {
      expected = expected.stream().sorted(Comparator.comparing(parts -> parts.get(0))).toList();
      actual = actual.stream().sorted(Comparator.comparing(Request::toString)).toList();
    }
    assertThat(actual.stream().map(Request::toString))
        .as(testCase.title())
        .containsExactlyElementsOf(expected.stream().map(parts -> parts.get(0)).toList());
    for (int i = 0; i < actual.size(); i++) {
      assertThat(getRequestParts(actual.get(i))).as(testCase.title()).containsAll(expected.get(i));
    }
  }

  private static List<String> getRequestParts(Request request) {
    List<String> parts = new ArrayList<>(List.of(request.toString(), request.body()));
    request
        .headers()
        .forEach((name, values) -> parts.add(name.toLowerCase(Locale.ROOT) + ": " + values.get(0)));
    return parts;
  }

  /** The tests' logger writes to standard error. */
  private static String captureLog(Runnable action) {
    PrintStream original = System.err;
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    System.setErr(new PrintStream(log, true, UTF_8));
    try {
      action.run();
    } finally {
      System.setErr(original);
    }
    return log.toString(UTF_8);
  }
}
