package io.github.sparkrsd.runtime.language.formatter;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A byte kernel gives the result of its formatter's general implementation. */
class ByteKernelTest {
  private static final List<String> TOKENS =
      List.of(
          "a",
          "Z",
          "@",
          "@@",
          " ",
          "\t",
          "\u001c",
          "\u2003",
          "ß",
          "東",
          "\uD83D\uDE00",
          "0",
          "1",
          "25",
          "-",
          ".",
          "e",
          "+");
  private static final List<String> DAYS =
      List.of("2024-03-31", "2023-02-29", "0001-01-01", "1949-12-05", "2024-13-01");
  private static final List<String> TIMES =
      List.of("", "T02:30:00", " 23:59:59.123456789", "T10:15", "T24:00:00", "T10:15:60");
  private static final List<String> OFFSETS = List.of("", "Z", "+02:00", "-0530", "+03", "x");

  private record Context(ZoneId zone) implements FormatterContext {
    @Override
    public Instant getQueryTime() {
      return Instant.EPOCH;
    }

    @Override
    public ZoneId getZone() {
      return zone;
    }

    @Override
    public @Nullable String getCurrentRecord() {
      return null;
    }
  }

  private final Random random = new Random(1);

  /** Each case is a formatter and its arguments, separated by semicolons. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "toupper",
        "tolower",
        "trim",
        "trimstart",
        "trimend",
        "split;@;1",
        "split;@;3",
        "split;@@;2",
        "split;東;2",
        "substring;1",
        "substring;1;2",
        "substring;-1;-1",
        "substring;9;",
        "truncate;2",
        "concat;ß",
        "def;x",
        "replace;@;ßß",
        "replace;@@;",
        "equals;a",
        "notequals;a;y;n",
        "contains;",
        "contains;@a",
        "startswith;@@",
        "endswith;東;y",
        "add",
        "subtract;0.5",
        "multiply;-4",
        "divide;3",
        "modulus;7",
        "greaterthan;1",
        "lessthan;1;y;n",
        "isequal;1.0",
        "todate;yyyyMMdd",
        "todate;s",
        "todate;u",
        "todate;dd.MM.yy 'à' HH:mm"
      })
  void agreesWithTheImplementation(String call) {
    List<String> parts = List.of(call.split(";", -1));
    Formatter formatter = Formatters.getFormatter(parts.get(0));
    List<String> arguments = parts.subList(1, parts.size());
    for (String zone : List.of("UTC", "Europe/Oslo")) {
      Context context = new Context(ZoneId.of(zone));
      ByteKernel kernel = Objects.requireNonNull(formatter.prepareKernel(arguments, context));
      int acceptedCount = 0;
      for (int i = 0; i < 3000; i++) {
        String value = generateValue();
        byte[] data = ("@1" + value + "1@").getBytes(StandardCharsets.UTF_8);
        ByteOutput output = new ByteOutput(0, 1000);
        boolean isAccepted = kernel.formatValue(data, 2, data.length - 2, output);

        assertThat(new String(output.getData(), 0, output.getSize(), StandardCharsets.UTF_8))
            .as("'%s' in %s", value, zone)
            .isEqualTo(isAccepted ? formatter.applyTo(List.of(value), arguments, context) : "");
        acceptedCount += isAccepted ? 1 : 0;
      }
      assertThat(acceptedCount).isPositive();
    }
  }

  private String generateValue() {
    return random.nextBoolean()
        ? pickText(DAYS) + pickText(TIMES) + pickText(OFFSETS)
        : Stream.generate(() -> pickText(TOKENS))
            .limit(random.nextInt(6))
            .collect(Collectors.joining());
  }

  private String pickText(List<String> texts) {
    return texts.get(random.nextInt(texts.size()));
  }
}
