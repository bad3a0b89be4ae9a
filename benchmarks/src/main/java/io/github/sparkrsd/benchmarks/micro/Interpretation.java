package io.github.sparkrsd.benchmarks.micro;

import io.github.sparkrsd.benchmarks.data.Encoding;
import io.github.sparkrsd.benchmarks.data.RowGenerator;
import io.github.sparkrsd.benchmarks.data.RowSchema;
import io.github.sparkrsd.benchmarks.reads.Scripts;
import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.common.io.Counters;
import io.github.sparkrsd.runtime.common.io.LocalFiles;
import io.github.sparkrsd.runtime.data.vector.RowBatch;
import io.github.sparkrsd.runtime.execution.plan.Partition;
import io.github.sparkrsd.runtime.execution.plan.Planner;
import io.github.sparkrsd.runtime.execution.task.RowStream;
import io.github.sparkrsd.runtime.language.script.ScriptSource;
import io.github.sparkrsd.runtime.language.script.parse.ScriptParser;
import io.github.sparkrsd.runtime.net.auth.HttpClientFactory;
import io.github.sparkrsd.runtime.net.http.ResponseCache;
import io.github.sparkrsd.runtime.operation.RuntimeServices;
import io.github.sparkrsd.runtime.pushdown.Binding;
import io.github.sparkrsd.runtime.pushdown.Bindings;
import io.github.sparkrsd.runtime.pushdown.ScanSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * Runs a script over one local page, without Spark. The cost of a call body is its time minus that
 * of {@code PUSH}.
 */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls the setup.
public class Interpretation {
  /** What the call does for each row. */
  public enum Statements {
    PUSH,
    COPY,
    FORMAT,
    SPLIT_AND_DATE,
    BRANCH,
    BRANCH_AND_COUNT
  }

  @Param public Statements statements;

  private Path page;
  private ScanSpec query;
  private RuntimeServices host;
  private Partition partition;

  @Setup
  public void setUp() throws IOException {
    RowGenerator generator = JmhRunner.createGenerator(RowSchema.MIXED);
    page =
        Files.write(
            Files.createTempFile("rsd-page", ".json"),
            Encoding.JSON.encodePage(generator, 0, JmhRunner.ROW_COUNT));
    String text =
        Scripts.createTableScript(generator.getColumns(), Encoding.JSON, page.toString())
            .withAttribute("counter.rows", 0)
            .withGetBlock(
                "<api:call op=\"jsonproviderGet\" out=\"row\">"
                    + createCallBody(Scripts.createCopyStatements(generator.getColumns()))
                    + "</api:call>")
            .toText();
    ScriptSource source = ScriptSource.of("interpretation.rsd", text);
    query =
        new ScanSpec(
            source,
            Settings.NONE,
            ScriptParser.parseScript(source).getInfo().getColumns(),
            List.of(),
            ScanSpec.NO_LIMIT,
            Instant.EPOCH,
            ZoneOffset.UTC);
    Counters counters = new Counters();
    LocalFiles files = new LocalFiles();
    host =
        new RuntimeServices(
            HttpClientFactory.createLocal(Settings.NONE, files, counters),
            files,
            ResponseCache.createInMemory(),
            counters);
    partition = Planner.planPartitions(query, Bindings.of(List.of(Binding.NONE)), 1, host).get(0);
    JmhRunner.requireAllRows(runScript());
  }

  @Benchmark
  public int runScript() {
    int rows = 0;
    try (RowStream stream = RowStream.startPartition(query, partition, host)) {
      for (RowBatch batch = stream.nextBatch(); batch != null; batch = stream.nextBatch()) {
        rows += batch.rowCount();
      }
    }
    return rows;
  }

  @TearDown
  public void deletePage() throws IOException {
    Files.delete(page);
  }

  private String createCallBody(String copies) {
    String push = "<api:push item=\"out\"/>";
    return switch (statements) {
      case PUSH -> "<api:push item=\"row\"/>";
      case COPY -> copies + push;
      case FORMAT ->
          copies
              + """
          <api:set attr="out.name" value="[row.name | toupper()] of [row.city | trim()]"/>
          <api:set attr="out.score" value="[row.score | multiply(2)]"/>
          """
              + push;
      case SPLIT_AND_DATE ->
          copies
              + """
          <api:set attr="out.name"
            value="[row.email | split('@', 1) | toupper()]-[row.created | todate('yyyyMMdd')]"/>
          """
              + push;
      case BRANCH ->
          copies
              + """
          <api:if attr="row.score" operator="greaterthan" value="5000">
            <api:set attr="out.name" value="high"/>
          </api:if>
          """
              + push;
      case BRANCH_AND_COUNT ->
          copies
              + """
          <api:if attr="row.score" operator="greaterthan" value="5000">
            <api:set attr="counter.rows" value="[counter.rows | add(1)]"/>
          </api:if>
          <api:set attr="out.id" value="[counter.rows]"/>
          """
              + push;
    };
  }
}
