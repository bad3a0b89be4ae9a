package io.github.sparkrsd.benchmarks.micro;

import io.github.sparkrsd.benchmarks.data.Encoding;
import io.github.sparkrsd.benchmarks.data.Field;
import io.github.sparkrsd.benchmarks.data.RowGenerator;
import io.github.sparkrsd.benchmarks.data.RowSchema;
import io.github.sparkrsd.benchmarks.reads.Scripts;
import io.github.sparkrsd.runtime.common.io.Body;
import io.github.sparkrsd.runtime.common.io.Counters;
import io.github.sparkrsd.runtime.data.convert.Converter;
import io.github.sparkrsd.runtime.data.vector.TextBatch;
import io.github.sparkrsd.runtime.language.script.ScriptSource;
import io.github.sparkrsd.runtime.language.script.parse.ScriptParser;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/**
 * From a column of text to an integer, a double, a boolean or a timestamp. Strings need no
 * conversion.
 */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls the setup.
public class Conversion {
  @Param({"id", "score", "active", "created"})
  public String column;

  private final List<TextBatch> batches = new ArrayList<>();
  private final Counters counters = new Counters();
  private Converter converter;

  @Setup
  public void setUp() {
    RowGenerator generator = JmhRunner.createGenerator(RowSchema.MIXED);
    List<Field> fields = generator.getColumns(column);
    Parsing.createReader(Encoding.JSON, fields)
        .readRows(
            Body.of(Encoding.JSON.encodePage(generator, 0, JmhRunner.ROW_COUNT)), batches::add);
    JmhRunner.requireAllRows(batches.stream().mapToInt(TextBatch::rowCount).sum());
    ScriptSource source =
        ScriptSource.of(
            "conversion.rsd", Scripts.createTableScript(fields, Encoding.JSON, "").toText());
    converter =
        new Converter(
            ScriptParser.parseScript(source).getInfo().getColumns().get(0), ZoneOffset.UTC, false);
  }

  @Benchmark
  public void convertColumn(Blackhole sink) {
    for (TextBatch batch : batches) {
      sink.consume(converter.convertColumn(batch.columns().get(0), batch.rowCount(), counters));
    }
  }
}
