package io.github.sparkrsd.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sparkrsd.testing.Rsd;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CheckTest extends CliTestBase {
  private static final String INFO = "<api:info><attr name='id'/></api:info>\n";

  @Test
  void reportsEveryFileOfDirectory() throws IOException {
    Rsd.ofColumns("id:intger")
        .withInput("from", "date", "2024-01-01")
        .withAttribute("URI", "[_connection.Base]/x")
        .writeTo(directory.resolve("good.rsd"));
    writeFile("bad.rsd", INFO + "  <api:cal op='jsonproviderGet'/>");
    writeFile(
        "cursor.rsd",
        INFO
            + "<api:call op='jsonproviderGet'>\n<api:set attr='rows@next' value='[id]'/><api:push/></api:call>");

    Result result = runCli("check", directory);

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.out())
        .contains("bad.rsd:2: error:", "api:call", "\n    <api:cal op='jsonproviderGet'/>\n")
        .contains(
            ": warning: 'id' has the unknown type",
            "inputs:  from (date, has a default)",
            "options: base",
            "bodies:  ",
            " is vectorized")
        .contains("serial: cursor.rsd:3", "serial: good.rsd:8 does not page")
        .contains("3 tables: 2 ready (1 with warnings, 2 serial), 1 with errors.");
  }

  @Test
  void acceptsValidFileWithoutRequest() {
    Path script =
        Rsd.ofColumns("id")
            .withAttribute("URI", api.getUrl("/x"))
            .writeTo(directory.resolve("t.rsd"));

    assertThat(runCli("check", script).status()).isZero();
    assertThat(api.getRequests()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "<api:sett attr='Header:Value#' value='Bearer hunter2'/>",
        "<api:sett attr='URI' value='https://x.test/a?b=1&amp;k=hunter2'/>",
        "<api:sett attr='URI' value='https://me:hunter2@x.test/[a]'/>",
        "<api:sett attr='Password' value=\"a'[b]'hunter2\"/>",
        "<api:sett attr='Password' value=\"[b | def('hunter2')]\"/>",
        "<api:sett attr='Data'>{\"pin\": \"hunter2\"}</api:sett>"
      })
  void redactsSecretsInSourceLine(String line) throws IOException {
    assertThat(runCli("check", writeFile("t.rsd", INFO + line)).out())
        .contains("    <api:sett attr=")
        .doesNotContain("hunter2");
  }

  @Test
  void printsErrorsWithoutStackTrace() {
    assertThat(runCli("check", directory))
        .isEqualTo(new Result(1, "", "error: There is no .rsd file in " + directory + ".\n"));
    assertThat(runCli("check", directory.resolve("none.rsd")).out())
        .contains("There is no readable file");
    assertThat(runCli("generate", "--out", directory).status()).isEqualTo(2);
    assertThat(runCli("preview", "--help").out()).contains("--limit", "Example");
  }

  @Test
  void reportsAllErrorsInLineOrder() throws IOException {
    Path script =
        writeFile(
            "t.rsd",
            """
        <api:info><attr name='id'/><attr name='ID'/>
        <attr name='at' xs:type='decimal' decimaldigits='x'/></api:info>
        <api:call op='jsonproviderGet'><api:set attr='a' value='[b | tolowr]'/>
        <api:iff attr='a'>
        </api:iff>
        <api:else/></api:call>""");

    assertThat(runCli("check", script).out().lines().filter(line -> line.contains(": error:")))
        .map(line -> line.replaceFirst(".*t\\.rsd:(\\d+): error.*", "$1"))
        .containsExactly("1", "2", "3", "4", "6");
  }

  @Test
  void acceptsPredicates() throws IOException {
    Path script =
        writeFile(
            "t.rsd",
            """
        <api:info><attr name='to' other:xPath='../link[@rel="next"]/@href'/></api:info>
        <api:set attr='JSONPath' value='$.data\\[?(@.id)\\]'/>
        <api:set attr='pageurlpath' value='$.links\\[?(@.rel=="[_input.rel]")\\].href'/>
        <api:push op='jsonproviderGet'/>""");

    assertThat(runCli("check", script).out()).doesNotContain("error:");
  }

  @Test
  void rejectsUnsupportedPredicateInColumnPath() throws IOException {
    Path script =
        writeFile(
            "t.rsd",
            """
        <api:info>
        <attr name='to' other:xPath='link[last()]/@href'/></api:info>
        <api:push op='xmlproviderGet'/>""");

    assertThat(runCli("check", script).out()).contains("t.rsd:2: error:", "predicate");
  }

  @ParameterizedTest
  @ValueSource(strings = {"JSONPath", "ElementArrayPath#1", "pagetotalpath", "hasmorepath"})
  void rejectsMalformedPredicateInPathInput(String input) throws IOException {
    Path script =
        writeFile(
            "t.rsd",
            """
        <api:info><attr name='id'/></api:info>
        <api:setc attr='%s' value='$.data[?(@.id ~ 1)]'/>
        <api:push op='jsonproviderGet'/>"""
                .formatted(input));

    assertThat(runCli("check", script).out()).contains("t.rsd:2: error:", "predicate");
  }

  @Test
  void doesNotParseHeaderReferenceAsPath() throws IOException {
    Path script =
        writeFile(
            "t.rsd",
            """
        <api:info><attr name='id'/></api:info>
        <api:setc attr='pagetotalpath' value='header:Count[kind=all]'/>
        <api:push op='jsonproviderGet'/>""");

    assertThat(runCli("check", script).out()).contains("t.rsd").doesNotContain("error:");
  }
}
