package io.github.sparkrsd.benchmarks.reads;

import io.github.sparkrsd.benchmarks.data.Encoding;
import io.github.sparkrsd.benchmarks.data.Field;
import io.github.sparkrsd.testing.Rsd;
import java.util.List;
import java.util.stream.Collectors;

/** RSD files for generated rows. */
public final class Scripts {
  private Scripts() {}

  /** Pushes each row of one document. */
  public static Rsd createTableScript(List<Field> columns, Encoding encoding, String uri) {
    Rsd script =
        Rsd.ofColumns(
                columns.stream()
                    .map(
                        column ->
                            column.getName()
                                + ":"
                                + column.type().getRsdName()
                                + ":"
                                + encoding.getFieldPath(column))
                    .toArray(String[]::new))
            .withAttribute("URI", uri);
    return switch (encoding) {
      case JSON, JSON_LINES -> script.withAttribute("JSONPath", encoding.getRowPath());
      case XML ->
          script
              .withAttribute("XPath", encoding.getRowPath())
              .withGetBlock(createPushCall("xmlproviderGet"));
      case CSV -> script.withGetBlock(createPushCall("csvproviderGet"));
    };
  }

  /** Makes the script request {@code ?page=1}, {@code ?page=2} and so on. */
  static Rsd addPageNumberPaging(Rsd script, int pageSize) {
    return script
        .withAttribute("EnablePaging", true)
        .withAttribute("pagenumberparam", "page")
        .withAttribute("pagesize", pageSize);
  }

  /** Maps {@code path} to {@code name}; {@code item} is empty or ends in a dot. */
  static Rsd addElementMapping(Rsd script, String item, String name, String path) {
    return script
        .withAttribute(item + "ElementMapPath#", path)
        .withAttribute(item + "ElementMapName#", name);
  }

  /** Statements that copy each column from the item {@code row} to {@code out}. */
  public static String createCopyStatements(List<Field> columns) {
    return columns.stream()
        .map(
            column ->
                "<api:set attr=\"out.%1$s\" value=\"[row.%1$s | allownull()]\"/>"
                    .formatted(column.getName()))
        .collect(Collectors.joining("\n"));
  }

  private static String createPushCall(String operation) {
    return "<api:call op=\"" + operation + "\"><api:push/></api:call>";
  }
}
