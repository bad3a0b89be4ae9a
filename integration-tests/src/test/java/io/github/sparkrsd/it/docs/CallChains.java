package io.github.sparkrsd.it.docs;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.ClassUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;

/**
 * Runs PySpark lines such as {@code a = spark.read.load("x")} on the JVM objects that PySpark
 * wraps. An argument is text in double quotes or a whole number.
 */
final class CallChains {
  private static final String ARGUMENT = "\"[^\"]*\"|\\d+";
  private static final Pattern START = Pattern.compile("(?:(\\w+) = )?(\\w+)");
  private static final Pattern CALL =
      Pattern.compile("\\.(\\w+)(?:\\(((?:" + ARGUMENT + "|, )*)\\))?");

  private final Map<String, Object> variables = new HashMap<>();
  private final UnaryOperator<String> stringMapper;

  /** {@code stringMapper} transforms each string argument. */
  CallChains(SparkSession spark, UnaryOperator<String> stringMapper) {
    this.stringMapper = stringMapper;
    variables.put("spark", spark);
  }

  /** Returns the value of the last line; for {@code show}, the printed text. */
  Object runCode(String code) throws ReflectiveOperationException {
    Object value = null;
    for (String line : code.lines().toList()) {
      Matcher start = requireMatch(START, line, 0);
      value = Objects.requireNonNull(variables.get(start.group(2)), line);
      for (int index = start.end(); index < line.length(); ) {
        Matcher call = requireMatch(CALL, line, index);
        value =
            invokeMethod(value, call.group(1), parseArguments(Objects.toString(call.group(2), "")));
        index = call.end();
      }
      if (start.group(1) != null) {
        variables.put(start.group(1), value);
      }
    }
    return value;
  }

  /** The text that {@code show(rows)} prints. */
  static String formatTable(Dataset<?> table, Object rows) throws ReflectiveOperationException {
    return (String) invokeMethod(table, "showString", rows, 20, false);
  }

  private static Matcher requireMatch(Pattern pattern, String line, int index) {
    Matcher matcher = pattern.matcher(line).region(index, line.length());
    if (!matcher.lookingAt()) {
      throw new AssertionError("Not a plain chain of calls: " + line.substring(index));
    }
    return matcher;
  }

  private Object[] parseArguments(String list) {
    return Pattern.compile(ARGUMENT)
        .matcher(list)
        .results()
        .map(match -> match.group())
        .map(
            text ->
                text.startsWith("\"")
                    ? stringMapper.apply(text.replace("\"", ""))
                    : Integer.valueOf(text))
        .toArray();
  }

  private static Object invokeMethod(Object target, String name, Object... arguments)
      throws ReflectiveOperationException {
    if (name.equals("show")) {
      return formatTable((Dataset<?>) target, arguments.length == 0 ? 20 : arguments[0]);
    }
    for (Method method : target.getClass().getMethods()) {
      if (method.getName().equals(name)
          && ClassUtils.isAssignable(ClassUtils.toClass(arguments), method.getParameterTypes())) {
        return method.invoke(target, arguments);
      }
    }
    throw new NoSuchMethodException(name + Arrays.toString(arguments));
  }
}
