package io.github.sparkrsd.runtime.pushdown;

import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.language.script.ScriptSource;
import io.github.sparkrsd.runtime.language.script.parse.ScriptParser;
import io.github.sparkrsd.runtime.pushdown.Condition.Operator;
import io.github.sparkrsd.testing.Rsd;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Factories for binders and conditions. */
final class BinderFixtures {
  private static final Map<String, Operator> OPERATORS =
      Map.of(
          "=",
          Operator.IN,
          ">",
          Operator.GREATER,
          ">=",
          Operator.GREATER_OR_EQUAL,
          "<",
          Operator.LESS,
          "<=",
          Operator.LESS_OR_EQUAL);

  private BinderFixtures() {}

  /**
   * A binder in UTC for the declarations {@code info}. {@code options} alternates names and values.
   */
  static Binder createBinder(String info, String path, String... options) {
    return createBinder(ZoneOffset.UTC, info, path, options);
  }

  static Binder createBinder(ZoneId zone, String info, String path, String... options) {
    String text =
        Rsd.ofColumns("id:integer")
            .withInfo(info)
            .withAttribute("URI", "http://shop.test" + path)
            .toText();
    Settings settings = Settings.NONE;
    for (int i = 0; i < options.length; i += 2) {
      settings = settings.withOption(options[i], options[i + 1]);
    }
    return new Binder(ScriptParser.parseScript(ScriptSource.of("t.rsd", text)), settings, zone);
  }

  static Condition createCondition(String column, String operator, Object... values) {
    return new Condition(column, OPERATORS.get(operator), List.of(values));
  }

  static List<Binding> bindConditions(Binder binder, Condition... conditions) {
    return toList(binder.bindConstraints(ScanConstraints.of(List.of(conditions))));
  }

  static List<Binding> toList(Bindings bindings) {
    return IntStream.range(0, bindings.getCount()).mapToObj(bindings::getBinding).toList();
  }

  @SuppressWarnings("unchecked")
  static boolean satisfiesCondition(Object value, Condition condition) {
    int order = ((Comparable<Object>) value).compareTo(condition.values().get(0));
    return switch (condition.operator()) {
      case IN -> condition.values().contains(value);
      case GREATER -> order > 0;
      case GREATER_OR_EQUAL -> order >= 0;
      case LESS -> order < 0;
      case LESS_OR_EQUAL -> order <= 0;
    };
  }
}
