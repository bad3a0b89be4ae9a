package io.github.sparkrsd.runtime.language.formatter;

import static io.github.sparkrsd.runtime.language.formatter.Formatter.defineFormatter;

import java.util.Locale;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.WordUtils;

/** Formatters for substrings, concatenation, letter case and trimming. */
final class TextFormatters {
  private static final Pattern TAG = Pattern.compile("<[a-zA-Z/!?][^<>]*+>");

  static final FormatterCategory CATEGORY =
      new FormatterCategory(
          "String manipulation",
          "Positions are 0-based and clamped to the bounds of the text. Token indexes are 1-based.",
          defineFormatter("getlength()", "The number of characters.")
              .withExample("otter", "getlength()", "5")
              .build(c -> c.getInput().length()),
          defineFormatter(
                  "substring(start, length?)", "`length` characters from `start`, or to the end.")
              .withExample("harbour", "substring(1, 3)", "arb")
              .withKernel(
                  c ->
                      TextKernels.createSubstring(
                          c.getInteger(0, 0), c.getInteger(1, Integer.MAX_VALUE)))
              .build(c -> c.getInput().substring(c.getPosition(0, 0), getSpanEnd(c))),
          defineFormatter("split|lsplit(delimiter, n)", "The `n`-th token, or empty text.")
              .withExample("a/b/c", "split('/', 2)", "b")
              .withKernel(TextKernels::createSplit)
              .build(c -> getToken(splitInput(c), c.getInteger(1) - 1)),
          defineFormatter("rsplit(delimiter, n)", "The `n`-th token from the right, or empty text.")
              .withExample("a/b/c", "rsplit('/', 1)", "c")
              .build(TextFormatters::getTokenFromEnd),
          defineFormatter("insert(position, text)", "Inserts `text` at `position`.")
              .withExample("202401", "insert(4, '-')", "2024-01")
              .build(c -> spliceText(c, c.getPosition(0, 0), c.getText(1))),
          defineFormatter("remove(position, count?)", "Deletes `count` characters, or to the end.")
              .withExample("2024-01", "remove(4, 1)", "202401")
              .build(c -> spliceText(c, getSpanEnd(c), "")),
          defineFormatter("truncate(count)", "The first `count` characters.")
              .withExample("harbour", "truncate(4)", "harb")
              .withKernel(c -> TextKernels.createSubstring(0, c.getInteger(0, 0)))
              .build(c -> c.getInput().substring(0, c.getPosition(0, 0))),
          defineFormatter("concat(text)", "Appends `text`.")
              .withExample("pet", "concat('s')", "pets")
              .withKernel(c -> TextKernels.createConcatenation(c.getText(0)))
              .build(
                  c ->
                      spliceText(
                          c.getInput(),
                          c.getInput().length(),
                          c.getInput().length(),
                          c.getText(0))),
          defineFormatter("tolower()", "Lower case.")
              .withExample("Oslo", "tolower()", "oslo")
              .withKernel(c -> TextKernels.createCaseConversion('A', 'Z'))
              .build(c -> c.getInput().toLowerCase(Locale.ROOT)),
          defineFormatter("toupper()", "Upper case.")
              .withExample("Oslo", "toupper()", "OSLO")
              .withKernel(c -> TextKernels.createCaseConversion('a', 'z'))
              .build(c -> c.getInput().toUpperCase(Locale.ROOT)),
          defineFormatter("capitalize()", "Upper-cases the first character.")
              .withExample("sea otter", "capitalize()", "Sea otter")
              .build(c -> StringUtils.capitalize(c.getInput())),
          defineFormatter("capitalizeall()", "Upper-cases the first character of each word.")
              .withExample("sea otter", "capitalizeall()", "Sea Otter")
              .build(c -> WordUtils.capitalize(c.getInput())),
          defineFormatter("toalpha()", "Keeps the letters.")
              .withExample("a-1 é", "toalpha()", "aé")
              .build(c -> filterCodePoints(c, Character::isLetter)),
          defineFormatter("toalphanum()", "Keeps the letters and digits.")
              .withExample("a-1 é", "toalphanum()", "a1é")
              .build(c -> filterCodePoints(c, Character::isLetterOrDigit)),
          defineFormatter("trim()", "Removes white space at both ends.")
              .withExample(" a b ", "trim()", "a b")
              .withKernel(c -> TextKernels.createTrim(true, true))
              .build(c -> c.getInput().strip()),
          defineFormatter("trimstart()", "Removes white space at the start.")
              .withExample(" a", "trimstart()", "a")
              .withKernel(c -> TextKernels.createTrim(true, false))
              .build(c -> c.getInput().stripLeading()),
          defineFormatter("trimend()", "Removes white space at the end.")
              .withExample("a ", "trimend()", "a")
              .withKernel(c -> TextKernels.createTrim(false, true))
              .build(c -> c.getInput().stripTrailing()),
          defineFormatter("nowhitespace()", "Removes all white space.")
              .withExample("SE 114 55", "nowhitespace()", "SE11455")
              .build(
                  c ->
                      filterCodePoints(
                          c, ch -> !Character.isWhitespace(ch) && !Character.isSpaceChar(ch))),
          defineFormatter("striphtml()", "Removes HTML tags.")
              .withExample("<b>1</b> < 2", "striphtml()", "1 < 2")
              .build(c -> TAG.matcher(c.getInput()).replaceAll("")));

  private TextFormatters() {}

  /** The end of the span that the arguments specify as a start and an optional length. */
  private static int getSpanEnd(FormatterCall call) {
    long end = (long) call.getPosition(0, 0) + call.getPosition(1, Integer.MAX_VALUE);
    return (int) Math.min(end, call.getInput().length());
  }

  private static String spliceText(FormatterCall call, int end, String inserted) {
    return spliceText(call.getInput(), call.getPosition(0, 0), end, inserted);
  }

  private static String spliceText(String text, int start, int end, String inserted) {
    FormatterCall.requireLength((long) text.length() - (end - start) + inserted.length());
    return text.substring(0, start) + inserted + text.substring(end);
  }

  private static String[] splitInput(FormatterCall call) {
    return StringUtils.splitByWholeSeparatorPreserveAllTokens(call.getInput(), call.getText(0));
  }

  private static String getTokenFromEnd(FormatterCall call) {
    String[] tokens = splitInput(call);
    return getToken(tokens, tokens.length - call.getInteger(1));
  }

  private static String getToken(String[] tokens, int index) {
    return index >= 0 && index < tokens.length ? tokens[index] : "";
  }

  private static String filterCodePoints(FormatterCall call, IntPredicate predicate) {
    StringBuilder result = new StringBuilder();
    call.getInput().codePoints().filter(predicate).forEach(result::appendCodePoint);
    return result.toString();
  }
}
