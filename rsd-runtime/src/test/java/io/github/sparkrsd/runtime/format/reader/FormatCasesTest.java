package io.github.sparkrsd.runtime.format.reader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.common.io.Body;
import io.github.sparkrsd.runtime.format.Format;
import io.github.sparkrsd.runtime.format.RowSpec;
import io.github.sparkrsd.runtime.format.RowSpec.Cardinality;
import io.github.sparkrsd.runtime.format.RowSpec.Field;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Reads each case from memory and from a stream, and with all but one field pruned. */
class FormatCasesTest {
  private static final int ALL_FIELDS = -1;

  @TestFactory
  List<DynamicTest> createCaseTests() throws IOException {
    List<DynamicTest> tests = new ArrayList<>();
    for (Format format : Format.values()) {
      for (FormatCase each :
          FormatCase.loadCases(format.name().toLowerCase(Locale.ROOT) + ".txt")) {
        tests.add(
            DynamicTest.dynamicTest(format + " " + each.getTitle(), () -> runCase(format, each)));
      }
    }
    return tests;
  }

  private static void runCase(Format format, FormatCase testCase) {
    Body body = Body.of(testCase.getBody());
    if (!testCase.getValues("error:").isEmpty()) {
      assertThatThrownBy(
              () -> ReadResult.of(createReader(format, testCase, ALL_FIELDS), body),
              testCase.getTitle())
          .isInstanceOf(RsdException.class)
          .hasMessageContainingAll(testCase.getValues("error:").toArray(String[]::new));
      return;
    }
    RowReader reader = createReader(format, testCase, ALL_FIELDS);
    ReadResult whole = ReadResult.of(reader, body);
    assertResult(testCase, whole);
    // The second read uses the key order that the first read cached.
    assertResult(testCase, ReadResult.of(reader, body));
    assertResult(
        testCase, ReadResult.of(reader, ReadResult.createStreamedBody(testCase.getBody())));
    for (int field = 0; field < getFieldPaths(testCase).size(); field++) {
      int selectedField = field;
      assertThat(ReadResult.of(createReader(format, testCase, selectedField), body).rows())
          .as(testCase.getTitle() + ", pruned")
          .map(row -> row.get(selectedField))
          .isEqualTo(whole.rows().stream().map(row -> row.get(selectedField)).toList());
    }
  }

  private static void assertResult(FormatCase testCase, ReadResult reading) {
    ParseResult document = reading.document();
    assertThat(reading.getLines()).as(testCase.getTitle()).isEqualTo(testCase.getValues(">"));
    assertThat(document.rowPathFound())
        .as(testCase.getTitle())
        .isEqualTo(testCase.getValues("absent:").isEmpty());
    for (String value : testCase.getValues("value:")) {
      String[] pair = value.split(" = ", 2);
      assertThat(document.values().getOrDefault(pair[0], "-"))
          .as(testCase.getTitle())
          .isEqualTo(pair[1]);
    }
    testCase
        .getValues("absent:")
        .forEach(
            arrays ->
                assertThat(document.structure().getOutline().getOtherArrayPaths())
                    .as(testCase.getTitle())
                    .hasToString(arrays));
    testCase
        .getValues("elements:")
        .forEach(
            count ->
                assertThat(document.elementCount()).as(testCase.getTitle()).hasToString(count));
    testCase
        .getValues("reports:")
        .forEach(
            text ->
                assertThat(document.statusFields()).as(testCase.getTitle()).containsValue(text));
  }

  private static RowReader createReader(Format format, FormatCase testCase, int onlyField) {
    List<Field> fields = new ArrayList<>();
    for (String path : getFieldPaths(testCase)) {
      Cardinality use = path.startsWith("all ") ? Cardinality.ALL : Cardinality.FIRST;
      boolean used = onlyField == ALL_FIELDS || onlyField == fields.size();
      fields.add(new Field(path.replaceFirst("^all ", ""), used ? use : Cardinality.NONE));
    }
    List<String> values =
        testCase.getValues("value:").stream().map(value -> value.split(" = ", 2)[0]).toList();
    return RowReader.of(
        new RowSpec(
            format,
            String.join("", testCase.getValues("rows:")),
            fields,
            values,
            true,
            testCase.getSettings()));
  }

  private static List<String> getFieldPaths(FormatCase testCase) {
    return testCase.getValues("fields:").stream()
        .flatMap(line -> Stream.of(line.split(", ")))
        .toList();
  }
}
