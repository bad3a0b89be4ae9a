package io.github.sparkrsd.runtime.language;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sparkrsd.runtime.common.error.RsdException;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Any mutated script either compiles or fails with an RsdException that has a location. */
@Timeout(120)
class MutatedScriptsTest {
  private static final int MUTATIONS = Integer.getInteger("mutations", 10_000);
  private static final Case EMPTY_CASE = new Case("mutated", List.of());
  private static final List<String> FRAGMENTS =
      List.of(
          ("[ ] | ( ) , ' \" \\ < > / = # . * & ! { } \n \0 “ ‘ \ud83d \ue000 &#x110000; &#0; <!-- -->"
                  + " <![CDATA[ ]]> </api:set> <api:else> <api:info> <attr #99999999999 && || .."
                  + " 1e999999999 -1")
              .split(" ", -1));

  @Test
  void mutationsThrowOnlyErrorsWithLocation() throws IOException {
    List<Case> seeds =
        Case.loadCases("").stream().filter(seed -> seed.findDirective("!").isEmpty()).toList();
    Random random = new Random(1);
    int rejectedCount = 0;
    for (int i = 0; i < MUTATIONS; i++) {
      Case seed = seeds.get(random.nextInt(seeds.size()));
      String script = mutateScript(seed.getScript(), random);
      try {
        new CaseReader(seed, script.getBytes(UTF_8));
      } catch (RsdException e) {
        assertThat(e.getLocation()).as("%s%nin%n%s", e, script).isNotNull();
        rejectedCount++;
      } catch (RuntimeException | StackOverflowError e) {
        throw new AssertionError("Crashed on:\n" + script, e);
      }
    }
    assertThat(rejectedCount)
        .as("a mix of both outcomes")
        .isBetween(MUTATIONS / 10, MUTATIONS * 9 / 10);
  }

  private static String mutateScript(String script, Random random) {
    StringBuilder text = new StringBuilder(script);
    for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
      // Biased toward the start, because the trailing declarations are repetitive.
      int start = random.nextInt(random.nextInt(text.length()) + 1);
      int end = Math.min(text.length() - 1, start + 1 + random.nextInt(random.nextInt(30) + 1));
      String fragment = FRAGMENTS.get(random.nextInt(FRAGMENTS.size()));
      switch (random.nextInt(4)) {
        case 0 -> text.delete(start, end);
        case 1 -> text.insert(start, fragment);
        case 2 -> text.replace(start, end, fragment);
        default -> text.insert(random.nextInt(text.length()), text.substring(start, end));
      }
    }
    return text.toString();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ``                        | <api:try>  | ``   | </api:try> | ``  | nested more than
          <api:set attr="a" value=" | [a.        | b    | ]          | "/> | nested more than
          <api:set attr="a" value=" | [def('     | b    | ')]        | "/> | nested more than
          <api:if exp="             | (          | true | )          | "/> | longer than
          <api:if exp="             | !          | true | ``         | "/> | longer than
          """)
  void rejectsDeepNesting(
      String start, String open, String middle, String close, String end, String cause) {
    String script = start + open.repeat(100_000) + middle + close.repeat(100_000) + end;

    assertThatThrownBy(() -> new CaseReader(EMPTY_CASE, script.getBytes(UTF_8)))
        .isInstanceOf(RsdException.class)
        .hasMessageStartingWith(CaseReader.FILE + ":1: ")
        .hasMessageContaining(cause);
  }

  /** Quadratic running time would far exceed the test timeout. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ``                                   | <a:      | ``
          <api:set attr="a" value="            | `" `     | "/>
          <api:set attr="a" value="            | {        | "/>
          <api:set attr="a" value="[def('      | `'  x`   | ')]"/>
          <api:set attr="a">                   | &<!---->| </api:set>
          <api:set attr="a"><api:try/>         | &<!---->| </api:set>
          <api:set attr="a" value=             | /        | ` />`
          """)
  void longRepetitionsCompile(String start, String repeated, String end) {
    String script = start + repeated.repeat(300_000) + end + EMPTY_CASE.getScript();

    assertThat(new CaseReader(EMPTY_CASE, script.getBytes(UTF_8)).getWarnings()).isEmpty();
  }
}
