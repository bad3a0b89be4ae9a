package io.github.sparkrsd.runtime.format.reader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.common.io.Body;
import io.github.sparkrsd.runtime.data.vector.TextBatch;
import io.github.sparkrsd.runtime.format.Format;
import io.github.sparkrsd.runtime.format.RowSpec;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class RowReaderTest {
  /** Counts how often it is opened. */
  private record Counted(Body source, AtomicInteger opened) implements Body {
    Counted(String text) {
      this(ReadResult.createBody(text), new AtomicInteger());
    }

    @Override
    public InputStream openStream() throws IOException {
      opened.incrementAndGet();
      return source.openStream();
    }

    @Override
    public long getSize() {
      return source.getSize();
    }
  }

  @Test
  void aLargeBodyIsReadTwiceOnlyForValuesAfterTheRows() {
    String row = "{\"s\":\"" + "x".repeat(1000) + "\"}";
    String json = "{\"before\":1,\"data\":[" + (row + ",").repeat(39_999) + row + "],\"after\":2}";
    for (Map.Entry<String, Integer> outside : Map.of("/before", 1, "/after", 2).entrySet()) {
      Counted body = new Counted(json);
      RowSpec spec = ReadResult.createSpec(Format.JSON, "$.data", "s", outside.getKey());
      AtomicInteger rows = new AtomicInteger();
      RowReader.of(
              new RowSpec(
                  Format.JSON, "$.data", spec.fields(), List.of("/after"), false, Settings.NONE))
          .readRows(
              body,
              batch -> {
                assertThat(batch.columns().get(1).isUniform()).isTrue();
                assertThat(batch.columns().get(1).getText(0))
                    .isEqualTo(outside.getValue().toString());
                assertThat(batch.columns().get(0).getRetainedBytes()).isLessThan(3 << 20);
                rows.addAndGet(batch.rowCount());
              });
      assertThat(rows).hasValue(40_000);
      assertThat(body.opened()).hasValue(outside.getValue());
    }
  }

  @Test
  void nestingIsLimitedEvenWhereNothingIsRead() {
    RowReader json = RowReader.of(ReadResult.createSpec(Format.JSON, "$.", "id"));
    IntFunction<Body> nested =
        depth ->
            ReadResult.createBody(
                "[{\"x\":0},{\"x\":"
                    + "[".repeat(depth - 2)
                    + "]".repeat(depth - 2)
                    + "},{\"id\":1}]");
    assertThat(ReadResult.of(json, nested.apply(1000)).getLines()).containsExactly("-", "-", "1");
    assertThatThrownBy(() -> ReadResult.of(json, nested.apply(1001))).hasMessageContaining("nest");
    RowReader xml = RowReader.of(ReadResult.createSpec(Format.XML, "/r", "id"));
    assertThatThrownBy(
            () -> ReadResult.of(xml, ReadResult.createBody("<r>" + "<a>".repeat(100_000))))
        .hasMessageContaining("nest");
  }

  @Test
  void theFingerprintIsOfTheRowsAlone() {
    assertFingerprints(
        Format.JSON, "$.data", "{\"page\":%s,\"data\":[{\"id\":1,\"x\":%s}],\"t\":%1$s}");
    assertFingerprints(
        Format.XML, "/r/row", "<r><page>%s</page><row id='1'/><row id='2' x='%s'/><t>%1$s</t></r>");
  }

  @Test
  void jsonRowsNamesIncludeEverySeries() {
    RowReader reader =
        RowReader.of(ReadResult.createSpec(Format.JSON, "column:$.t.head;row:$.t.body", "a"));
    Body body = ReadResult.createBody("{\"t\":[{\"head\":[\"a\"]},{\"head\":[\"b\",\"a\"]}]}");
    assertThat(((DynamicColumnReader) reader).readColumnNames(body)).containsExactly("a", "b");
  }

  @Test
  void exactNameWinsAcrossBatches() {
    RowReader reader = RowReader.of(ReadResult.createSpec(Format.JSON, "$.", "id"));
    String inexact = "{\"ID\":1}\n".repeat(10_000);
    String exact = "{\"id\":2}\n".repeat(10_000);
    assertThat(ReadResult.of(reader, ReadResult.createBody(inexact)).getLines())
        .hasSize(10_000)
        .containsOnly("1");
    assertThat(
            String.join(
                "", ReadResult.of(reader, ReadResult.createBody(inexact + exact)).getLines()))
        .isEqualTo("-".repeat(10_000) + "2".repeat(10_000));
    assertThat(
            String.join(
                "", ReadResult.of(reader, ReadResult.createBody(exact + inexact)).getLines()))
        .isEqualTo("2".repeat(10_000) + "-".repeat(10_000));
  }

  @Test
  void keysOfSeveralPagesDiffer() {
    RowReader reader = RowReader.of(ReadResult.createSpec(Format.JSON, "$.", ":_id"));
    List<TextBatch> batches = new ArrayList<>();
    reader.readRows(ReadResult.createBody("[{}]"), "7-", batches::add);
    assertThat(batches.get(0).columns().get(0).getText(0)).isEqualTo("7-1");
  }

  @Test
  void listsThePathsThatExist() {
    assertThat(
            FormatParsers.listPaths(
                Format.JSON, Settings.NONE, ReadResult.createBody("{\"a\":[{\"b/c\":1}]}")))
        .containsExactly("/json/a", "/json/a/['b/c']");
  }

  private static void assertFingerprints(Format format, String rowPath, String template) {
    BiFunction<String, String, Long> of =
        (page, x) -> {
          byte[] bytes = template.formatted(page, x).getBytes(StandardCharsets.UTF_8);
          long pruned =
              ReadResult.of(RowReader.of(ReadResult.createSpec(format, rowPath)), Body.of(bytes))
                  .document()
                  .fingerprint();
          RowReader full = RowReader.of(ReadResult.createSpec(format, rowPath, "id", "x"));
          assertThat(
                  ReadResult.of(full, ReadResult.createStreamedBody(bytes))
                      .document()
                      .fingerprint())
              .isEqualTo(pruned);
          return pruned;
        };
    assertThat(of.apply("1", "5")).isEqualTo(of.apply("22", "5")).isNotEqualTo(of.apply("1", "6"));
  }

  @Test
  void textInAnotherEncodingFailsOnlyWhereItIsRead() {
    String row = "{\"id\":1,\"name\":\"café\",\"tags\":[\"thé\"]}";
    byte[] json =
        ("[" + (row + ",").repeat(4999) + row + "]").getBytes(StandardCharsets.ISO_8859_1);

    for (Body body : List.of(Body.of(json), ReadResult.createStreamedBody(json))) {
      assertThat(
              ReadResult.of(RowReader.of(ReadResult.createSpec(Format.JSON, "$.", "id")), body)
                  .getLines())
          .hasSize(5000)
          .containsOnly("1");
      assertThatThrownBy(
              () ->
                  ReadResult.of(
                      RowReader.of(ReadResult.createSpec(Format.JSON, "$.", "name")), body))
          .hasMessageContaining("option Charset");
    }
  }
}
