package io.github.sparkrsd.runtime.language.formatter;

import static io.github.sparkrsd.runtime.language.formatter.Formatter.defineFormatter;

import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.WordUtils;

/** Padding and wrapping. */
final class LayoutFormatters {
  static final FormatterCategory CATEGORY =
      new FormatterCategory(
          "Padding and wrapping",
          "Text that is already wider than `width` is not truncated.",
          defineFormatter("ljust|just(width, fill=' ')", "Pads on the right.")
              .withExample("ab", "ljust(4, '.')", "ab..")
              .build(c -> StringUtils.rightPad(c.getInput(), getWidth(c, 0), c.getText(1, " "))),
          defineFormatter("rjust(width, fill=' ')", "Pads on the left.")
              .withExample("42", "rjust(5, 0)", "00042")
              .build(c -> StringUtils.leftPad(c.getInput(), getWidth(c, 0), c.getText(1, " "))),
          defineFormatter("center(width, fill=' ')", "Pads on both sides.")
              .withExample("ab", "center(6, '*')", "**ab**")
              .build(c -> StringUtils.center(c.getInput(), getWidth(c, 0), c.getText(1, " "))),
          defineFormatter(
                  "expandtabs(width=8)", "Replaces each tab by spaces up to the next tab stop.")
              .withExample("a\tb", "expandtabs(2)", "a b")
              .build(c -> expandTabs(c.getInput(), Math.max(1, getWidth(c, 8)))),
          defineFormatter(
                  "wordwrap(width=75, break?, cut=false, regex=' ')",
                  "Breaks lines where `regex` matches, with `break` or a line feed. With `cut`,"
                      + " also inside long words.")
              .withExample("one two three", "wordwrap(7, '/')", "one two/three")
              .build(LayoutFormatters::wrapText));

  private LayoutFormatters() {}

  private static int getWidth(FormatterCall call, int fallback) {
    int width = Math.max(0, call.getInteger(0, fallback));
    FormatterCall.requireLength(width);
    return width;
  }

  private static String expandTabs(String text, int width) {
    StringBuilder out = new StringBuilder();
    int lineStart = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '\t') {
        int spaces = width - (out.length() - lineStart) % width;
        FormatterCall.requireLength((long) out.length() + spaces);
        out.append(" ".repeat(spaces));
      } else {
        out.append(c);
        lineStart = c == '\n' ? out.length() : lineStart;
      }
    }
    return out.toString();
  }

  private static String wrapText(FormatterCall call) {
    int width = Math.max(1, getWidth(call, 75));
    String lineBreak = call.getText(1, "\n");
    FormatterCall.requireLength(2L * call.getInput().length() / width * lineBreak.length());
    // WordUtils would run the regex without a step limit, so matches become spaces first.
    String text =
        call.hasNonEmptyArgument(3)
            ? Regexes.runMatcher(
                call.getText(3), 0, call.getInput(), matcher -> matcher.replaceAll(" "))
            : call.getInput();
    return WordUtils.wrap(text, width, lineBreak, call.getBoolean(2, false));
  }
}
