package io.github.sparkrsd.benchmarks.micro;

import io.github.sparkrsd.benchmarks.data.Encoding;
import io.github.sparkrsd.benchmarks.data.Field;
import io.github.sparkrsd.benchmarks.data.RowGenerator;
import io.github.sparkrsd.benchmarks.data.RowSchema;
import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.common.io.Body;
import io.github.sparkrsd.runtime.data.vector.TextBatch;
import io.github.sparkrsd.runtime.format.Format;
import io.github.sparkrsd.runtime.format.RowSpec;
import io.github.sparkrsd.runtime.format.reader.RowReader;
import java.util.ArrayList;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/** From the bytes of a page to columns of text. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls the setup.
public class Parsing {
  @Param({"JSON", "XML", "CSV"})
  public Encoding encoding;

  @Param({"MIXED", "WIDE", "NARROW", "DEEP"})
  public RowSchema shape;

  private RowReader reader;
  private Body page;

  @Setup
  public void setUp() {
    RowGenerator generator = JmhRunner.createGenerator(shape);
    reader = createReader(encoding, generator.getColumns());
    page = Body.of(encoding.encodePage(generator, 0, JmhRunner.ROW_COUNT));
    List<TextBatch> batches = new ArrayList<>();
    reader.readRows(page, batches::add);
    JmhRunner.requireAllRows(batches.stream().mapToInt(TextBatch::rowCount).sum());
  }

  @Benchmark
  public void parsePage(Blackhole sink) {
    reader.readRows(page, sink::consume);
  }

  static RowReader createReader(Encoding encoding, List<Field> columns) {
    List<RowSpec.Field> fields =
        columns.stream()
            .map(
                column ->
                    new RowSpec.Field(encoding.getFieldPath(column), RowSpec.Cardinality.FIRST))
            .toList();
    return RowReader.of(
        new RowSpec(
            Format.valueOf(encoding.name()),
            encoding.getRowPath(),
            fields,
            List.of(),
            false,
            Settings.NONE));
  }
}
