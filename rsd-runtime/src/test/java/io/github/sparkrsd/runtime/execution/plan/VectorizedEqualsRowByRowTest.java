package io.github.sparkrsd.runtime.execution.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.execution.analysis.DependenceAnalysis;
import io.github.sparkrsd.runtime.execution.task.RowStream;
import io.github.sparkrsd.runtime.execution.vector.VectorizedBody;
import io.github.sparkrsd.runtime.language.script.ScriptSource;
import io.github.sparkrsd.runtime.language.script.parse.ScriptParser;
import io.github.sparkrsd.testing.MockApi;
import io.github.sparkrsd.testing.Response;
import io.github.sparkrsd.testing.Rsd;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A vectorized body gives the rows, state, taint and errors of row-by-row evaluation. */
class VectorizedEqualsRowByRowTest {
  private static final int SEED_COUNT = Integer.getInteger("vector.seeds", 150);

  /** Prevents vectorization, and changes neither a result nor a line number. */
  private static final String OBSTACLE = "<api:set attr='_log.debug' value=''/>";

  /** The state is pushed, and sent in a URL, where taint decides how it is escaped. */
  private static final String GET_BLOCK =
      """
      <api:set attr="URI" value="[URI]?token=[_input.rows@next | def('')]"/>
      <api:try>
        <api:call op="jsonproviderGet" out="row">%s
      %s</api:call>
        %s
      </api:try>
      <api:set attr="state.id" value="[row.x | def('unset')] [out.x | def('unset')] [_input.rows@next | def('')]"/>
      <api:push item="state"/>
      <api:set attr="echo.url" value="[outer.url]?x=[state.x | def('')]"/>
      <api:call op="httpGet" in="echo"/>
      """;

  private static final String CATCH =
      "<api:catch code='*'><api:set attr='error.x' value='[_description]'/><api:push item='error'/></api:catch>";

  @AutoClose final MockApi api = new MockApi();
  private final List<String> requests = Collections.synchronizedList(new ArrayList<>());
  private volatile Response rows = Response.ofJson("[]");

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void agreesOnGeneratedBodies(boolean catchesErrors) {
    api.onPath(
        "/rows", request -> "".equals(request.getParam("token")) ? rows : Response.ofJson("[]"));
    api.onPath(
        "/echo",
        request -> {
          requests.add(request.uri().toString());
          return Response.ofJson("{}");
        });
    int failureCount = 0;
    for (int seed = 0; seed < SEED_COUNT; seed++) {
      BodyGenerator generator =
          new BodyGenerator(new Random(2L * seed + (catchesErrors ? 1 : 0)).nextLong());
      rows = Response.ofJson(generator.generateRows());
      String body = generator.generateBody();
      Rsd script = createScript("", body, catchesErrors);
      List<String> expected = readOutcome(createScript(OBSTACLE, body, catchesErrors));

      assertThat(describeBodies(script)).as(body).doesNotContain("row by row");
      assertThat(readOutcome(script)).as("seed %d%n%s", seed, body).isEqualTo(expected);
      failureCount += expected.get(0).startsWith("failure") ? 1 : 0;
    }
    assertThat(failureCount).isBetween(catchesErrors ? 0 : 1, SEED_COUNT / 2);
  }

  /** The interpreter ends a batch at 1 MB, so a single batch shows that it did not run. */
  @Test
  void executesConditionalsAndStateWritesAsOneBatch() {
    api.onPath(
        "/rows",
        request ->
            Response.ofJson(IntStream.range(0, 100).mapToObj(id -> Map.of("id", id)).toList()));
    String body =
        """
        <api:if exp="[id] %% 10 == 0"><api:continue/></api:if>
        <api:if attr="id" value="50" operator="lessthan"><api:set attr="state.x" value="[id]"/></api:if>
        <api:set attr="x" value="[id | add(1) | def([absent])]%s"/>
        <api:push/>
        """
            .formatted("x".repeat(20_000));

    assertThat(getFirstBatchSize(body)).isEqualTo(90);
    assertThat(getFirstBatchSize(OBSTACLE + body)).isLessThan(90);
  }

  private int getFirstBatchSize(String body) {
    ScanFixture scan =
        new ScanFixture(
            Rsd.ofColumns("id", "x")
                .withAttribute("URI", api.getUrl("/rows"))
                .withAttribute("JSONPath", "$.")
                .withGetBlock("<api:call op='jsonproviderGet'>" + body + "</api:call>"));
    try (RowStream stream = scan.startStream(scan.planPartitions().get(0))) {
      return Objects.requireNonNull(stream.nextBatch()).rowCount();
    }
  }

  private Rsd createScript(String prefix, String body, boolean catchesErrors) {
    return Rsd.ofColumns("id", "s", "n", "d", "o", "x", "y")
        .withInput("q", "string")
        .withAttribute("URI", api.getUrl("/rows"))
        .withAttribute("JSONPath", "$.")
        .withAttribute("o", "fallback")
        .withAttribute("outer.v", "a@c")
        .withAttribute("outer.url", api.getUrl("/echo"))
        .withGetBlock(GET_BLOCK.formatted(prefix, body, catchesErrors ? CATCH : ""));
  }

  private static String describeBodies(Rsd script) {
    return VectorizedBody.describeBodies(
        new DependenceAnalysis(
            ScriptParser.parseScript(ScriptSource.of("t.rsd", script.toText()))));
  }

  private List<String> readOutcome(Rsd script) {
    requests.clear();
    List<String> outcome = new ArrayList<>();
    try {
      outcome.addAll(new ScanFixture(script).withFilter("q", "{id}").withTaskCount(1).readRows());
    } catch (RsdException e) {
      outcome.add("failure: " + e.getMessage());
    }
    outcome.addAll(requests);
    return outcome;
  }
}
