package io.github.sparkrsd.runtime.execution.interpreter;

import io.github.sparkrsd.runtime.language.formatter.Escaper;
import io.github.sparkrsd.runtime.operation.taint.TaintedString;
import io.github.sparkrsd.runtime.operation.taint.TaintedString.Fragment;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import okhttp3.HttpUrl;

/** Parses the inputs in {@code op="name?a=1&b=2"}. Tainted text stays tainted, in one input. */
final class OperationQuery {
  private static final HttpUrl BASE_URL = HttpUrl.get("http://operation");

  private OperationQuery() {}

  /** If a name is repeated, its first value is used. */
  static List<Item.Attribute> parseInputs(CharSequence op) {
    List<TaintedString> nameAndQuery = splitText(op, "\\?", 2);
    if (nameAndQuery.size() < 2) {
      return List.of();
    }
    Map<String, Item.Attribute> inputs = new LinkedHashMap<>();
    for (TaintedString parameter : splitText(nameAndQuery.get(1), "&", -1)) {
      List<TaintedString> nameAndValue = splitText(parameter, "=", 2);
      if (nameAndValue.size() == 2) {
        String name = decodeText(nameAndValue.get(0)).toString();
        inputs.putIfAbsent(name, new Item.Attribute(name, decodeText(nameAndValue.get(1))));
      }
    }
    return List.copyOf(inputs.values());
  }

  /** As {@link String#split(String, int)}, but tainted text has no separators unless it is raw. */
  private static List<TaintedString> splitText(CharSequence text, String separator, int limit) {
    List<TaintedString> fields = new ArrayList<>();
    List<Fragment> field = new ArrayList<>();
    for (Fragment fragment : TaintedString.getFragments(text)) {
      boolean isValue = fragment.isTainted() && !fragment.raw();
      String[] segments =
          fragment.text().split(separator, isValue ? 1 : limit < 0 ? limit : limit - fields.size());
      for (int i = 0; i < segments.length; i++) {
        if (i > 0) {
          fields.add(new TaintedString(field));
          field = new ArrayList<>();
        }
        if (isValue || !segments[i].isEmpty()) {
          field.add(fragment.withText(segments[i]));
        }
      }
    }
    fields.add(new TaintedString(field));
    return fields;
  }

  private static CharSequence decodeText(TaintedString text) {
    TaintedString decoded =
        TaintedString.mapFragments(
            text,
            fragment ->
                fragment.isTainted() && fragment.escaped() != Escaper.URL
                    ? fragment
                    : fragment.withEscaped(decodePercent(fragment.text()), null));
    return TaintedString.hasFragment(decoded, Fragment::isTainted) ? decoded : decoded.toString();
  }

  private static String decodePercent(String text) {
    return Objects.requireNonNullElse(
        BASE_URL.newBuilder().encodedQuery("value=" + text).build().queryParameterValue(0), "");
  }
}
