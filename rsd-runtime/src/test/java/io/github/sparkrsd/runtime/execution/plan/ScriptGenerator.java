package io.github.sparkrsd.runtime.execution.plan;

import io.github.sparkrsd.runtime.execution.plan.PagedApi.Style;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** Generates random statements over {@link PagedApi}, each with a serial model of its semantics. */
final class ScriptGenerator {
  enum Flow {
    NEXT,
    CONTINUE,
    BREAK
  }

  record Row(long x, long y, String note, double price) {}

  /** One run of the script, with {@code key} as the value of the input of that name. */
  static final class Model {
    final long key;
    final Map<String, Long> values;
    final List<Row> rows = new ArrayList<>();

    Model(long key) {
      this.key = key;
      this.values = new HashMap<>(Map.of("a", key, "b", 1L));
    }
  }

  record Code(String text, Function<Model, Flow> semantics) {}

  private record Value(String text, ToLongFunction<Model> semantics) {}

  /** Runs differ in their decimal separator, which must not affect each other's conversion. */
  private static final String SETUP =
      """
      <api:set attr="s.a" value="[_input.key]"/><api:set attr="s.b" value="1"/>
      <api:set attr="format.fraction" value=".125"/>
      <api:if exp="[_input.key | modulus(2)] == 1"><api:set attr="format.fraction" value=",5"/></api:if>
      """;

  private static final int MAX_DEPTH = 3;

  private final Random random;
  private final String url;
  private final StringBuilder items = new StringBuilder();

  /** How to read the current value of each enclosing loop. */
  private final List<String> loops = new ArrayList<>();

  private int nameCount;

  ScriptGenerator(Random random, String url) {
    this.random = random;
    this.url = url;
  }

  Code generateScript() {
    Code body =
        random.nextInt(6) == 0
            ? generateRowsNextLoop()
            : concatStatements(
                generateLoop(), random.nextInt(4) == 0 ? generateStatement() : concatStatements());
    return new Code(SETUP + items + body.text(), body.semantics());
  }

  private Code generateBlock() {
    List<Code> statements = new ArrayList<>();
    for (int i = random.nextInt(3); i > 0; i--) {
      statements.add(generateStatement());
    }
    statements.add(
        random.nextInt(statements.size() + 1),
        loops.size() < 2 && random.nextBoolean() ? generateLoop() : generatePush());
    return concatStatements(statements.toArray(Code[]::new));
  }

  private static Code concatStatements(Code... statements) {
    return new Code(
        List.of(statements).stream().map(Code::text).collect(Collectors.joining()),
        model -> {
          for (Code statement : statements) {
            Flow flow = statement.semantics().apply(model);
            if (flow != Flow.NEXT) {
              return flow;
            }
          }
          return Flow.NEXT;
        });
  }

  private Code generateStatement() {
    return switch (random.nextInt(12)) {
      case 0, 1 -> loops.size() < MAX_DEPTH ? generateLoop() : generatePush();
      case 2 ->
          loops.isEmpty()
              ? generatePush()
              : wrapInIf(
                  random.nextBoolean()
                      ? new Code("<api:break/>", model -> Flow.BREAK)
                      : new Code("<api:continue/>", model -> Flow.CONTINUE));
      case 3 -> wrapInIf(generateAssignment());
      case 4 -> wrapInIf(generatePush());
      case 5 -> generateTry();
      case 6 -> generatePush();
      default -> generateAssignment();
    };
  }

  private Value generateValue() {
    if (loops.isEmpty() || random.nextInt(5) == 0) {
      String name = random.nextBoolean() ? "a" : "b";
      return new Value("s." + name, model -> model.values.get(name));
    }
    String loop = loops.get(random.nextInt(loops.size()));
    return new Value(loop, model -> model.values.get(loop));
  }

  private Code generateAssignment() {
    String name = random.nextBoolean() ? "a" : "b";
    Value value = generateValue();
    return new Code(
        "<api:set attr=\"s.%s\" value=\"[%s | add(1) | modulus(100)]\"/>\n"
            .formatted(name, value.text()),
        model -> {
          model.values.put(name, (value.semantics().applyAsLong(model) + 1) % 100);
          return Flow.NEXT;
        });
  }

  private Code wrapInIf(Code body) {
    Value value = generateValue();
    return new Code(
        "<api:if exp=\"[%s | modulus(3)] == 1\">%s</api:if>\n".formatted(value.text(), body.text()),
        model ->
            value.semantics().applyAsLong(model) % 3 == 1
                ? body.semantics().apply(model)
                : Flow.NEXT);
  }

  private Code generateTry() {
    Code before =
        loops.size() < MAX_DEPTH && random.nextBoolean() ? generateLoop() : generateAssignment();
    Code handler = generateAssignment();
    return new Code(
        "<api:try>%s<api:throw code=\"x\"/><api:catch>%s</api:catch></api:try>\n"
            .formatted(before.text(), handler.text()),
        concatStatements(before, handler).semantics());
  }

  private Code generatePush() {
    Value x = generateValue();
    Value y = generateValue();
    String row = loops.isEmpty() ? "" : loops.get(loops.size() - 1);
    String note = row.endsWith(".id") ? "[" + row.replace(".id", ".note") + " | allownull()]" : "-";
    String text =
        "<api:set attr=\"o.x\" value=\"[%s]\"/><api:set attr=\"o.y\" value=\"[%s]\"/><api:set attr=\"o.note\" value=\"%s\"/>"
            + "<api:set attr=\"o.price\" value=\"[%2$s][format.fraction]\"/><api:push item=\"o\"/>\n";
    return new Code(
        text.formatted(x.text(), y.text(), note),
        model -> {
          String expectedNote =
              note.equals("-")
                  ? note
                  : PagedApi.hasNote(model.values.get(row)) ? "n" + model.values.get(row) : "null";
          long yValue = y.semantics().applyAsLong(model);
          double price = yValue + (model.key % 2 == 1 ? 0.5 : 0.125);
          model.rows.add(new Row(x.semantics().applyAsLong(model), yValue, expectedNote, price));
          return Flow.NEXT;
        });
  }

  private Code generateLoop() {
    String name = "n" + ++nameCount;
    long length = 1000L + random.nextInt(random.nextBoolean() ? 8 : 70);
    Value key = loops.isEmpty() ? new Value("", model -> length) : generateValue();
    String keyText = key.text().isEmpty() ? Long.toString(length) : "[" + key.text() + "]";
    return switch (random.nextInt(4)) {
      case 0 -> generateEnum(name);
      case 1 -> generateCountedPageLoop(name, key, keyText);
      default -> {
        Style style = List.of(Style.values()).get(random.nextInt(Style.values().length));
        Code body = generateLoopBody(name + ".id");
        yield new Code(
            formatSetUri(name, style + "/" + keyText) + formatCall(name, style, body.text()),
            model ->
                forEachValue(
                    PagedApi.getIds(key.semantics().applyAsLong(model)),
                    name + ".id",
                    body,
                    model));
      }
    };
  }

  private Code generateEnum(String name) {
    int count = 1 + random.nextInt(5);
    Code body = generateLoopBody("e." + name);
    return new Code(
        "<api:enum range=\"1..%d\"><api:set attr=\"e.%s\" value=\"[_value]\"/>\n%s</api:enum>\n"
            .formatted(count, name, body.text()),
        model ->
            forEachValue(
                LongStream.rangeClosed(1, count).boxed().toList(), "e." + name, body, model));
  }

  /** A break exits only the current page. */
  private Code generateCountedPageLoop(String name, Value key, String keyText) {
    Code body = generateLoopBody(name + ".id");
    items.append("<api:set attr=\"%s_in.last\" value=\"1\"/>\n".formatted(name));
    String fixed = "<api:set attr=\"%s_in.base\" value=\"NUMBER/%s\"/>\n".formatted(name, keyText);
    String text =
        fixed
            + formatSetUri(name, "[" + name + "_in.base]?page=1")
            + formatCall(
                name,
                Style.WHOLE,
                "<api:set attr=\"%1$s_in.last\" value=\"[%1$s.pages]\"/>".formatted(name))
            + "<api:enum range=\"1..[%s_in.last]\">\n".formatted(name)
            + formatSetUri(name, "[" + name + "_in.base]?page=[_value]")
            + formatCall(name, Style.WHOLE, body.text())
            + "</api:enum>\n";
    return new Code(
        text,
        model ->
            forEachPage(
                PagedApi.getIds(key.semantics().applyAsLong(model)),
                page -> forEachValue(page, name + ".id", body, model)));
  }

  /** Each rows@next iteration starts with new items. */
  private Code generateRowsNextLoop() {
    long key = 1000L + random.nextInt(70);
    Code body = generateLoopBody("r.id");
    String next =
        "<api:if attr=\"p.n\" operator=\"lessthan\" value=\"[r.pages]\"><api:set attr=\"rows@next\" value=\"[p.n | add(1)]\"/></api:if>\n";
    String text =
        "<api:set attr=\"p.n\" value=\"[rows@next | def(1)]\"/>\n"
            + formatSetUri("r", "NUMBER/" + key + "?page=[p.n]")
            + formatCall("r", Style.WHOLE, next + body.text());
    return new Code(
        text,
        model ->
            forEachPage(
                PagedApi.getIds(key),
                page -> {
                  model.values.putAll(new Model(model.key).values);
                  return forEachValue(page, "r.id", body, model);
                }));
  }

  private static Flow forEachPage(List<Long> ids, Function<List<Long>, Flow> page) {
    for (int from = 0; from < ids.size(); from += PagedApi.PAGE_SIZE) {
      var unused = page.apply(ids.subList(from, Math.min(ids.size(), from + PagedApi.PAGE_SIZE)));
    }
    return Flow.NEXT;
  }

  private Code generateLoopBody(String current) {
    loops.add(current);
    Code body = generateBlock();
    loops.remove(loops.size() - 1);
    return body;
  }

  private static Flow forEachValue(List<Long> values, String name, Code body, Model model) {
    for (long value : values) {
      model.values.put(name, value);
      if (body.semantics().apply(model) == Flow.BREAK) {
        break;
      }
    }
    return Flow.NEXT;
  }

  private String formatSetUri(String name, String path) {
    return "<api:set attr=\"%s_in.URI\" value=\"%s/%s\"/>\n".formatted(name, url, path);
  }

  private String formatCall(String name, Style style, String body) {
    String in = name + "_in";
    items
        .append(
            """
        <api:setm item="%s">
          JSONPath = $.data
          EnablePaging = true
          ElementMapName#1 = id
          ElementMapPath#1 = /json/data/id
          ElementMapName#2 = pages
          ElementMapPath#2 = /json/pages
        </api:setm>
        """
                .formatted(in))
        .append(style.toSetStatements(in));
    return "<api:call op=\"jsonproviderGet\" in=\"%s\" out=\"%s\">\n%s</api:call>\n"
        .formatted(in, name, body);
  }
}
