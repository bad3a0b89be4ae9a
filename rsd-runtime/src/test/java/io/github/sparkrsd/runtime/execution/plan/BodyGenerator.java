package io.github.sparkrsd.runtime.execution.plan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** Generates the body of a call, and rows for it, from a seed. */
final class BodyGenerator {
  private static final List<String> TEXTS =
      List.of(
          "a",
          "b",
          "A",
          "",
          " a b ",
          "a@b",
          "a@@b@",
          "møller",
          "東京",
          "x\uD83D\uDE00",
          "{id}",
          "<p>",
          "true",
          "7");
  private static final List<String> NUMBERS =
      List.of("0", "1", "2", "2.0", "-3.50", "007", "1e1", "12345678901234567890");
  private static final List<String> DATES =
      List.of(
          "2024-01-31",
          "2024-02-29T23:59:58Z",
          "2024-03-01T00:30:00+02:00",
          "2023-12-31 10:00:00.5",
          "Jan 5, 2024");
  private static final List<String> TEXT_PIPES =
      List.of(
          "toupper()",
          "tolower()",
          "trim()",
          "split('@', 1)",
          "split('@', 2)",
          "substring(1)",
          "substring(0, 2)",
          "replace('a', 'bb')",
          "replace('a-', '')",
          "replace('{id}', [row.n])",
          "concat([row.s])",
          "def('none')",
          "def([row.o])",
          "allownull()",
          "getlength()",
          "equals('a', [row.n], 'no')",
          "regexreplace('a+', '<')",
          "urlencode()",
          "xmlencode()",
          "contains([_input.q])",
          "md5hash()",
          "raw()",
          "capitalize()");
  private static final List<String> NUMBER_PIPES =
      List.of(
          "add(1)",
          "multiply([row.n])",
          "divide(3)",
          "modulus(2)",
          "greaterthan(1, 'x', 'y')",
          "round(1)");
  private static final List<String> DATE_PIPES =
      List.of("todate('yyyyMMdd')", "todate('u')", "todate()", "year()", "dateadd('day', 1, 's')");

  private final Random random;

  BodyGenerator(long seed) {
    random = new Random(seed);
  }

  /** The field o is optional. In some data sets, one field has an invalid or missing value. */
  List<Map<String, @Nullable Object>> generateRows() {
    List<Map<String, @Nullable Object>> rows = new ArrayList<>();
    for (int count = 4 + random.nextInt(30); rows.size() < count; ) {
      Map<String, @Nullable Object> row = new HashMap<>();
      row.put("id", rows.size());
      row.put("s", pickElement(TEXTS));
      row.put("n", pickElement(NUMBERS));
      row.put("d", pickElement(DATES));
      if (random.nextInt(4) > 0) {
        row.put("o", random.nextBoolean() ? pickElement(TEXTS) : null);
      }
      rows.add(row);
    }
    if (random.nextInt(4) == 0) {
      pickElement(rows).put(pickText("s", "n", "d"), random.nextBoolean() ? "invalid" : null);
    }
    return rows;
  }

  String generateBody() {
    return switch (random.nextInt(4)) {
      case 0 ->
          "<api:unset item='out'/>\n<api:set attr='out.id' value='[id]'/>\n"
              + generateBlock("out", 2)
              + "<api:push item='out'/>\n";
      case 1 -> generateBlock("row", 2);
      default -> generateBlock("row", 2) + "<api:push/>\n";
    };
  }

  private String generateBlock(String item, int depth) {
    StringBuilder block = new StringBuilder();
    for (int count = 1 + random.nextInt(3); count > 0; count--) {
      block.append(generateStatement(item, depth)).append('\n');
    }
    return block.toString();
  }

  private String generateStatement(String item, int depth) {
    String target = item + "." + pickText("x", "y", "o");
    int choice = random.nextInt(depth > 0 ? 22 : 13);
    if (choice >= 13) {
      return generateConditional(item, depth - 1);
    }
    return switch (choice) {
      case 0 -> "<api:push item='" + item + "'/>";
      case 1 ->
          depth == 2
              ? ""
              : pickText(
                  "<api:continue/>",
                  "<api:continue/>",
                  "<api:break/>",
                  "<api:throw code='c' desc='[row.id]'/>");
      case 2 -> "<api:unset attr='" + target + "'/>";
      case 3, 4 -> createAssignment("state." + pickText("x", "y"), generateTemplate(item));
      case 5 -> createAssignment("rows@next", "t[row.id]");
      case 6 ->
          "<api:map from='row' to='%s' map='%s=%s'/>"
              .formatted(item, pickText("x", "o"), pickText("o", "s"));
      default -> createAssignment(target, generateTemplate(item));
    };
  }

  private static String createAssignment(String target, String value) {
    return "<api:set attr='" + target + "' value=\"" + value.replace("<", "&lt;") + "\"/>";
  }

  private String generateConditional(String item, int depth) {
    String body = "\n" + generateBlock(item, depth);
    String otherBody = "\n" + generateBlock(item, depth);
    if (random.nextInt(6) == 0) {
      return "<api:select value='[row.s]'><api:case value='a|b'>%s</api:case><api:default>%s</api:default></api:select>"
          .formatted(body, otherBody);
    }
    if (random.nextInt(8) == 0) {
      return "<api:try>%s<api:catch code='*'>%s</api:catch><api:finally>%s</api:finally></api:try>"
          .formatted(body, otherBody, generateBlock(item, 0));
    }
    String tag =
        pickText(
            "if attr='row.n' value='2' operator='greaterthan'",
            "if attr='row.n' value='2'",
            "if attr='s' value='a'",
            "if attr='row.d' value='2024-02-01' operator='lessthan'",
            "if exp='[row.n] + 1 &gt; [row.id]'",
            "if exp=\"[row.s | contains('a')]\"",
            "if exp='[id] &gt; 2 &amp;&amp; [n] != 1 || [_index] == 2'",
            "equals attr='row.s' value='A'",
            "notequals attr='row.s' value='[_input.q]'",
            "check attr='row.o'",
            "null attr='row.o'",
            "notnull attr='o'",
            "exists attr='" + item + ".x'",
            "match pattern='a*' value='[row.s]' type='glob'");
    String otherwise = random.nextBoolean() ? "<api:else>" + otherBody + "</api:else>" : "";
    return "<api:"
        + tag
        + ">"
        + body
        + otherwise
        + "</api:"
        + tag.substring(0, tag.indexOf(' '))
        + ">";
  }

  private String generateTemplate(String item) {
    return switch (random.nextInt(5)) {
      case 0 -> generateExpression(item) + "-" + generateExpression(item);
      case 1 -> pickText("constant", "", "[_index]", "[_op]", "[row.o | allownull()]");
      default -> generateExpression(item);
    };
  }

  private String generateExpression(String item) {
    StringBuilder expression =
        new StringBuilder(
            switch (random.nextInt(8)) {
              case 0, 1 -> "row.n | " + pickElement(NUMBER_PIPES);
              case 2 -> "d | " + pickElement(DATE_PIPES);
              case 3, 4 ->
                  pickText(item + ".x", item + ".y", "row.o")
                      + pickText(" | def('u')", " | allownull()");
              case 5 -> pickText("o", "_input.q", "outer.v");
              default -> "row.s";
            });
    for (int count = random.nextInt(3); count > 0; count--) {
      expression.append(" | ").append(pickElement(TEXT_PIPES));
    }
    return "[" + expression + "]";
  }

  private String pickText(String... texts) {
    return pickElement(List.of(texts));
  }

  private <T> T pickElement(List<T> elements) {
    return elements.get(random.nextInt(elements.size()));
  }
}
