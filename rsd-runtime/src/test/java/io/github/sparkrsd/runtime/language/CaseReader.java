package io.github.sparkrsd.runtime.language;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sparkrsd.runtime.common.config.ReadOptions;
import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.common.io.Counters;
import io.github.sparkrsd.runtime.common.io.FileAccess;
import io.github.sparkrsd.runtime.common.io.LocalFiles;
import io.github.sparkrsd.runtime.data.vector.Column;
import io.github.sparkrsd.runtime.data.vector.RowBatch;
import io.github.sparkrsd.runtime.data.vector.TypedColumn;
import io.github.sparkrsd.runtime.execution.plan.Partition;
import io.github.sparkrsd.runtime.execution.plan.Planner;
import io.github.sparkrsd.runtime.execution.task.RowStream;
import io.github.sparkrsd.runtime.language.script.Script;
import io.github.sparkrsd.runtime.language.script.ScriptWarning;
import io.github.sparkrsd.runtime.language.script.parse.ScriptParser;
import io.github.sparkrsd.runtime.net.auth.HttpClientFactory;
import io.github.sparkrsd.runtime.net.http.ResponseCache;
import io.github.sparkrsd.runtime.operation.RuntimeServices;
import io.github.sparkrsd.runtime.pushdown.Binding;
import io.github.sparkrsd.runtime.pushdown.Bindings;
import io.github.sparkrsd.runtime.pushdown.ScanSpec;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Reads the table of a case as the connector would, but runs its tasks sequentially. */
final class CaseReader {
  static final String FILE = "case.rsd";
  private static final Instant NOW = Instant.parse("2024-03-01T12:00:00Z");

  private final Case testCase;
  private final Script script;

  CaseReader(Case testCase) {
    this(testCase, testCase.getScript().getBytes(UTF_8));
  }

  CaseReader(Case testCase, byte[] fileContent) {
    this.testCase = testCase;
    this.script =
        ScriptParser.parseScript(
            ScriptParser.loadSource(FILE, fileContent, this::readIncludedFile));
  }

  List<String> getWarnings() {
    return script.getWarnings().stream().map(ScriptWarning::toString).toList();
  }

  /** The rows, as "1|ant". One task also means one request at a time. */
  List<String> readRows(int taskCount, String defaultUri) {
    Settings settings =
        Settings.of(testCase.getDirectivePairs("@option", "="))
            .withDefaults(Map.of("uri", defaultUri, "maxConcurrency", taskCount == 1 ? "1" : "4"));
    List<Column> columns =
        script.getInfo().getColumns().stream()
            .filter(
                column -> testCase.findDirective("@select").map(column.name()::equals).orElse(true))
            .toList();
    long limit = testCase.findDirective("@limit").map(Long::valueOf).orElse(ScanSpec.NO_LIMIT);
    ZoneId zone = settings.findValue(ReadOptions.TIME_ZONE).orElse(ZoneOffset.UTC);
    ScanSpec query =
        new ScanSpec(script.getSource(), settings, columns, List.of(), limit, NOW, zone);
    Map<String, String> filters = testCase.getDirectivePairs("@filter", "=");
    Bindings bindings =
        Bindings.of(List.of(new Binding(filters, Map.of(), Map.copyOf(filters), List.of())));
    ResponseCache responseCache = ResponseCache.createInMemory();

    List<String> rows = new ArrayList<>();
    for (Partition partition :
        Planner.planPartitions(
            query, bindings, taskCount, createServices(settings, responseCache))) {
      try (RowStream stream =
          RowStream.startPartition(query, partition, createServices(settings, responseCache))) {
        for (RowBatch batch = stream.nextBatch(); batch != null; batch = stream.nextBatch()) {
          addRows(batch, rows);
        }
      }
    }
    return rows;
  }

  private static RuntimeServices createServices(Settings settings, ResponseCache responseCache) {
    FileAccess files = new LocalFiles();
    Counters counters = new Counters();
    return new RuntimeServices(
        HttpClientFactory.createLocal(settings, files, counters), files, responseCache, counters);
  }

  private static void addRows(RowBatch batch, List<String> rows) {
    for (int i = 0; i < batch.rowCount(); i++) {
      StringJoiner row = new StringJoiner("|");
      for (TypedColumn column : batch.columns()) {
        row.add(String.valueOf(column.getValue(i)));
      }
      rows.add(row.toString());
    }
  }

  private byte[] readIncludedFile(String path) {
    String text = testCase.getDirectivePairs("@file", " ").get(path);
    if (text == null) {
      throw RsdException.ofFatal("The case has no file " + path + ".");
    }
    return text.getBytes(UTF_8);
  }
}
