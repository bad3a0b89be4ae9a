package io.github.sparkrsd.runtime.schema.discovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.common.io.Body;
import io.github.sparkrsd.runtime.format.Format;
import io.github.sparkrsd.runtime.format.RowSpec;
import io.github.sparkrsd.runtime.format.reader.FormatCase;
import io.github.sparkrsd.runtime.format.reader.RowReader;
import io.github.sparkrsd.runtime.schema.codegen.TableModel;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Each case is a response shape of public APIs, with its expected row path and row count. */
class RowSelectionCasesTest {
  @TestFactory
  Stream<DynamicTest> createCases() throws IOException {
    return FormatCase.loadCases("row-selection.txt").stream()
        .map(each -> DynamicTest.dynamicTest(each.getTitle(), () -> runCase(each)));
  }

  private static void runCase(FormatCase testCase) {
    Body body = Body.of(testCase.getBody());
    String resource = testCase.getValues("resource:").stream().findFirst().orElse("file");
    Sample sample = Sample.of(resource, Format.of(body), List.of(body));
    if (!testCase.getValues("error:").isEmpty()) {
      assertThatThrownBy(
              () -> TableInferrer.inferTables(sample, Settings.NONE), testCase.getTitle())
          .isInstanceOf(RsdException.class)
          .hasMessageContaining(testCase.getValues("error:").get(0));
      return;
    }
    TableModel table = TableInferrer.inferTables(sample, Settings.NONE).get(0);
    assertThat(table.rowPath())
        .as(testCase.getTitle())
        .isEqualTo(testCase.getValues("path:").get(0));
    List<RowSpec.Field> fields =
        table.fields().stream()
            .map(field -> new RowSpec.Field(field.path(), RowSpec.Cardinality.FIRST))
            .toList();
    AtomicInteger rowCount = new AtomicInteger();
    RowReader.of(
            new RowSpec(table.format(), table.rowPath(), fields, List.of(), false, Settings.NONE))
        .readRows(body, batch -> rowCount.addAndGet(batch.rowCount()));
    assertThat(rowCount)
        .as(testCase.getTitle())
        .hasValue(Integer.parseInt(testCase.getValues("rows:").get(0)));
  }
}
