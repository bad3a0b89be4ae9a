package io.github.sparkrsd.runtime.execution.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.language.script.Script;
import io.github.sparkrsd.runtime.language.script.ScriptSource;
import io.github.sparkrsd.runtime.language.script.parse.ScriptParser;
import io.github.sparkrsd.runtime.pushdown.Binding;
import io.github.sparkrsd.runtime.pushdown.ScanSpec;
import io.github.sparkrsd.testing.MockApi;
import io.github.sparkrsd.testing.Rsd;
import java.util.Collections;
import java.util.Map;
import java.util.OptionalInt;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The description of a split agrees with the partitions that planning returns. */
class SplitPlanTest {
  @AutoClose final MockApi api = new MockApi().onPath("/*/*", PagedApi::createResponse);

  private Rsd createScript() {
    return Rsd.ofColumns("id:integer")
        .withAttribute("URI", api.getUrl("/NUMBER/1100"))
        .withAttribute("JSONPath", "$.data");
  }

  private static Script parseScript(Rsd script) {
    return ScriptParser.parseScript(ScriptSource.of("t.rsd", script.toText()));
  }

  @ParameterizedTest
  @CsvSource({
    // pagenumberparam, sleeps, bindingCount, numPartitions, limit, expected
    "page, false, 1, 4, , by the page ranges",
    "'',   false, 1, 4, , does not page",
    "page, true,  1, 4, , by the page ranges",
    "page, true,  3, 4, , may sleep",
    "'',   false, 3, 4, , by input values (3 runs",
    "page, false, 3, 1, , numPartitions is 1",
    "page, false, 1, 4, 20, the first 20 rows"
  })
  void reportsSerialOnlyForOnePartition(
      String pageParameter,
      boolean sleeps,
      int bindingCount,
      String partitionLimit,
      Long limit,
      String expected) {
    Rsd script =
        createScript()
            .withGetBlock(
                (sleeps ? "<api:call op='utiladoSleep?timeout=0'/>" : "")
                    + "<api:push op='jsonproviderGet'/>");
    Map<String, String> options =
        Map.of("pagenumberparam", pageParameter, "numPartitions", partitionLimit);
    long rowLimit = limit == null ? ScanSpec.NO_LIMIT : limit;
    ScanFixture read =
        new ScanFixture(script)
            .withLimit(rowLimit)
            .withBindings(Collections.nCopies(bindingCount, Binding.NONE).toArray(Binding[]::new));
    options.forEach(read::withOption);

    SplitPlan plan =
        SplitPlan.of(
            parseScript(script), Settings.of(options), rowLimit, OptionalInt.of(bindingCount));

    assertThat(plan.describeSplit()).contains(expected);
    assertThat(plan.isSerial()).isEqualTo(read.planPartitions().size() == 1);
    assertThat(plan.describeSplit().startsWith("serial")).isEqualTo(plan.isSerial());
  }

  @Test
  void mentionsInputValuesThatAreNotKnownYet() {
    assertThat(
            SplitPlan.of(
                    parseScript(createScript()),
                    Settings.NONE,
                    ScanSpec.NO_LIMIT,
                    OptionalInt.empty())
                .describeSplit())
        .endsWith(
            "does not page, so it is one task; by input values if the query supplies several");
  }
}
