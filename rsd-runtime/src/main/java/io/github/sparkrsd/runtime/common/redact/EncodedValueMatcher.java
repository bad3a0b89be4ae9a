package io.github.sparkrsd.runtime.common.redact;

import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds a value in text, as it was sent or as a server may have escaped it. */
final class EncodedValueMatcher {
  /** A long value is matched in chunks, which also finds a truncated copy. */
  private static final int CHUNK_LENGTH = 32;

  /** A shorter value matches only as a whole word. */
  private static final int MIN_SUBSTRING_LENGTH = 6;

  private static final int MIN_PREFIX_LENGTH = 3;

  private static final Pattern NOT_ALPHANUMERIC = Pattern.compile("[^A-Za-z0-9]+");

  private EncodedValueMatcher() {}

  /** Marks each occurrence of {@code value} after {@code prefix}. */
  static void markValue(String prefix, String value, String text, BitSet masked) {
    if (prefix.isEmpty() && value.length() >= MIN_SUBSTRING_LENGTH) {
      String base64 =
          Base64.getEncoder()
              .withoutPadding()
              .encodeToString(value.getBytes(StandardCharsets.UTF_8));
      markChunks(value, text, masked);
      markChunks(base64, text, masked);
    } else if (mayOccur(prefix + value, text)) {
      String word =
          "(?:(?<!\\w)|(?<=%\\p{XDigit}{2}))"
              + Pattern.quote(prefix)
              + "("
              + buildPattern(value)
              + ")(?!\\w)";
      markMatches(word, text, masked);
    }
  }

  /**
   * Marks a prefix of {@code value} that ends at an ellipsis: a server, a parser or {@code Excerpt}
   * truncated the text before it reached redaction.
   */
  static void markTruncated(String value, String text, BitSet masked) {
    forEachPrefix(
        value,
        text,
        (start, matchLength) -> {
          for (int length = matchLength; length >= MIN_PREFIX_LENGTH; length--) {
            if (text.startsWith("...", start + length)
                || text.startsWith("\u2026", start + length)) {
              masked.set(start, start + length);
            }
          }
        });
  }

  /** Marks a quoted prefix of {@code value}: a parser quotes a token up to its first delimiter. */
  static void markQuotedToken(String value, String text, BitSet masked) {
    forEachPrefix(
        value,
        text,
        (start, length) -> {
          int end = start + length;
          if (length < value.length()
              && !Character.isJavaIdentifierPart(value.charAt(length))
              && text.startsWith("'", start - 1)
              && text.startsWith("'", end)) {
            masked.set(start, end);
          }
        });
  }

  /** Passes the index and the length of each maximal match of a prefix of {@code value}. */
  private static void forEachPrefix(
      String value, String text, BiConsumer<Integer, Integer> action) {
    if (value.length() < MIN_PREFIX_LENGTH) {
      return;
    }
    String head = value.substring(0, MIN_PREFIX_LENGTH);
    int start = text.indexOf(head);
    while (start >= 0) {
      int length = MIN_PREFIX_LENGTH;
      while (length < value.length() && text.regionMatches(start + length, value, length, 1)) {
        length++;
      }
      action.accept(start, length);
      start = text.indexOf(head, start + length);
    }
  }

  private static void markChunks(String value, String text, BitSet masked) {
    int[] points = value.codePoints().toArray();
    int length = Math.min(CHUNK_LENGTH, points.length);
    for (int start = 0; start < points.length; start += CHUNK_LENGTH) {
      String chunk = new String(points, Math.min(start, points.length - length), length);
      if (mayOccur(chunk, text)) {
        markMatches("(" + buildPattern(chunk) + ")", text, masked);
      }
    }
  }

  /** No escaping changes letters and digits, so most values are ruled out without a pattern. */
  private static boolean mayOccur(String value, String text) {
    return NOT_ALPHANUMERIC.splitAsStream(value).allMatch(text::contains);
  }

  private static void markMatches(String pattern, String text, BitSet masked) {
    Pattern.compile(pattern)
        .matcher(text)
        .results()
        .forEach(match -> masked.set(match.start(1), match.end(1)));
  }

  private static String buildPattern(String value) {
    return value
        .codePoints()
        .mapToObj(EncodedValueMatcher::buildPattern)
        .collect(Collectors.joining());
  }

  /**
   * The character in a URL (once or twice encoded), in JSON, in HTML, read as Latin-1, or as it is.
   */
  private static String buildPattern(int point) {
    String character = Character.toString(point);
    if (point < 128 && Character.isLetterOrDigit(point)) {
      return character;
    }
    byte[] utf8 = character.getBytes(StandardCharsets.UTF_8);
    StringJoiner forms = new StringJoiner("|", "(?i:", ")");
    forms.add(HexFormat.of().withPrefix("%(?:25)?").formatHex(utf8));
    forms.add(
        character
            .chars()
            .mapToObj(unit -> "\\\\u%04x".formatted(unit))
            .collect(Collectors.joining()));
    forms.add("&#0*" + point + ";|&#x0*" + Integer.toHexString(point) + ";|&[a-z]{2,6};");
    if (Character.isWhitespace(point)) {
      forms.add("\\+|\\\\[nrt]");
    } else if (point == '+') {
      forms.add(" ");
    } else if (utf8.length > 1) {
      forms.add(Pattern.quote(new String(utf8, StandardCharsets.ISO_8859_1))).add("\\uFFFD");
      forms.add(HexFormat.of().withPrefix("\\\\u00").formatHex(utf8));
    }
    return forms.add("\\\\?" + Pattern.quote(character)).toString();
  }
}
