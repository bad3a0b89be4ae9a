package io.github.sparkrsd.runtime.schema.discovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.common.io.Body;
import io.github.sparkrsd.runtime.data.convert.Converter;
import io.github.sparkrsd.runtime.data.vector.Column;
import io.github.sparkrsd.runtime.data.vector.TextBatch;
import io.github.sparkrsd.runtime.format.RowSpec;
import io.github.sparkrsd.runtime.format.reader.FormatCase;
import io.github.sparkrsd.runtime.format.reader.RowReader;
import io.github.sparkrsd.runtime.schema.codegen.TableModel;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Each case lists the tables that its body suggests, each followed by its converted rows. */
class DiscoveryCasesTest {
  @TestFactory
  Stream<DynamicTest> createCases() throws IOException {
    return FormatCase.loadCases("discovery.txt").stream()
        .map(each -> DynamicTest.dynamicTest(each.getTitle(), () -> runCase(each)));
  }

  private static void runCase(FormatCase testCase) {
    if (testCase.getValues("error:").isEmpty()) {
      assertThat(describeTables(testCase))
          .as(testCase.getTitle())
          .isEqualTo(testCase.getValues(">"));
    } else {
      assertThatThrownBy(() -> describeTables(testCase), testCase.getTitle())
          .isInstanceOf(RsdException.class)
          .hasMessageContainingAll(testCase.getValues("error:").toArray(String[]::new));
    }
  }

  private static List<String> describeTables(FormatCase testCase) {
    Body body = Body.of(testCase.getBody());
    Settings settings = testCase.getSettings();
    List<String> lines = new ArrayList<>();
    for (TableModel table :
        TableInferrer.inferTables(
            Sample.of("file", Sample.detectFormat(body, settings), List.of(body)), settings)) {
      List<Column> columns = table.fields().stream().map(TableModel.Field::column).toList();
      lines.add(
          columns.stream()
              .map(
                  column ->
                      column.name()
                          + " "
                          + (column.type().isNested()
                              ? column.toDdl()
                              : column.type().name().toLowerCase(Locale.ROOT)))
              .collect(Collectors.joining(", ", table.name() + "(", ")")));
      List<RowSpec.Field> fields =
          table.fields().stream()
              .map(field -> new RowSpec.Field(field.path(), RowSpec.Cardinality.FIRST))
              .toList();
      RowReader.of(new RowSpec(table.format(), table.rowPath(), fields, List.of(), false, settings))
          .readRows(
              body,
              batch ->
                  IntStream.range(0, batch.rowCount())
                      .forEach(row -> lines.add(formatRow(batch, row, columns))));
    }
    return lines;
  }

  private static String formatRow(TextBatch batch, int row, List<Column> columns) {
    StringJoiner line = new StringJoiner("|");
    for (int i = 0; i < columns.size(); i++) {
      String text = batch.columns().get(i).getText(row);
      Object value =
          text == null || columns.get(i).type().isNested()
              ? text
              : new Converter(columns.get(i), ZoneOffset.UTC, false).parseValue(text);
      line.add(
          value instanceof BigDecimal exact
              ? exact.stripTrailingZeros().toPlainString()
              : String.valueOf(value));
    }
    return line.toString();
  }
}
