package io.github.sparkrsd.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sparkrsd.runtime.execution.plan.Planner;
import io.github.sparkrsd.runtime.language.script.Script;
import io.github.sparkrsd.runtime.language.script.ScriptSource;
import io.github.sparkrsd.runtime.language.script.parse.ScriptParser;
import io.github.sparkrsd.testing.MarkdownPages;
import io.github.sparkrsd.testing.MarkdownPages.CodeBlock;
import io.github.sparkrsd.testing.MarkdownPages.Page;
import io.github.sparkrsd.testing.Project;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What can be checked of the docs without Spark. {@code DocsIT} runs their queries. */
class DocsTest {
  private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#\\s]*)(?:#([^)]*))?\\)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)");
  private static final Pattern DECLARATION = Pattern.compile("<(attr|input) .*/>");

  static Stream<Named<String>> listSnippets() {
    return MarkdownPages.readPages().stream()
        .flatMap(
            page ->
                page.getCodeBlocks().stream()
                    .filter(block -> block.language().equals("xml"))
                    .map(CodeBlock::code)
                    .map(
                        code ->
                            Named.of(page + ": " + code.lines().findFirst().orElseThrow(), code)));
  }

  @ParameterizedTest
  @MethodSource("listSnippets")
  void everySnippetCompilesWithoutAWarning(String snippet) {
    Script script = ScriptParser.parseScript(ScriptSource.of("snippet.rsd", wrapInScript(snippet)));

    assertThat(script.getWarnings()).isEmpty();
    assertThat(Planner.describeSplit(script))
        .matches("by .*|.* (pages by link or token|does not page|sets rows@next).*");
  }

  @ParameterizedTest
  @MethodSource("io.github.sparkrsd.testing.MarkdownPages#readPages")
  void everyLinkResolves(Page page) {
    assertThat(findLinks(page).filter(link -> !isResolvable(page, link)).map(MatchResult::group))
        .isEmpty();
  }

  @Test
  void theReadmeLinksToEveryPage() {
    assertThat(findLinks(MarkdownPages.readPage("README.md")).map(link -> link.group(1)))
        .containsAll(
            MarkdownPages.readPages().stream()
                .map(Page::name)
                .filter(name -> name.startsWith("docs/"))
                .toList());
  }

  /** Wraps standalone declarations and statements in a script. */
  private static String wrapInScript(String snippet) {
    if (snippet.contains("<api:info")) {
      return snippet;
    }
    String declarations =
        DECLARATION
            .matcher(snippet)
            .results()
            .map(MatchResult::group)
            .collect(Collectors.joining());
    return "<api:info><attr name='filler'/>%s</api:info>%s<api:push op='jsonproviderGet'/>"
        .formatted(declarations, DECLARATION.matcher(snippet).replaceAll(""));
  }

  private static Stream<MatchResult> findLinks(Page page) {
    return LINK.matcher(page.getProse().replaceAll("`[^`\\n]*`", "")).results();
  }

  private static boolean isResolvable(Page page, MatchResult link) {
    String target =
        link.group(1).isEmpty()
            ? page.name()
            : Path.of(page.name()).resolveSibling(link.group(1)).toString();
    return Files.exists(Project.resolvePath(target))
        && (link.group(2) == null
            || listAnchors(MarkdownPages.readPage(target)).contains(link.group(2)));
  }

  /** The heading anchors that GitHub generates. */
  private static List<String> listAnchors(Page page) {
    return HEADING
        .matcher(page.getProse())
        .results()
        .map(
            heading ->
                heading
                    .group(1)
                    .toLowerCase(Locale.ROOT)
                    .replaceAll("[^\\w -]", "")
                    .replace(' ', '-'))
        .toList();
  }
}
