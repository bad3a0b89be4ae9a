package io.github.sparkrsd.runtime.language.script.parse;

import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.language.formatter.Formatter;
import io.github.sparkrsd.runtime.language.formatter.Formatters;
import io.github.sparkrsd.runtime.language.script.Reference;
import io.github.sparkrsd.runtime.language.script.Template;
import io.github.sparkrsd.runtime.language.script.Template.Expression;
import io.github.sparkrsd.runtime.language.script.Template.Literal;
import io.github.sparkrsd.runtime.language.script.Template.Part;
import io.github.sparkrsd.runtime.language.script.Template.Pipe;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses text with bracket expressions. Errors never quote the text, which may hold a secret. */
final class TemplateParser {
  private static final int MAX_NESTING = 50;
  private static final Pattern IDENTIFIER = Pattern.compile("[A-Za-z]\\w*+");
  private static final Pattern OBJECT_START = Pattern.compile("\\s*+\\{");
  private static final String ESCAPE_HINT = " For a literal bracket, write \\[.";

  private final String text;
  private final Consumer<Reference> readListener;
  private final boolean acceptsObjectArrays;
  private int offset;
  private int depth;

  /**
   * With {@code acceptsObjectArrays}, a bracket before a brace is text, as in published write
   * blocks.
   */
  TemplateParser(String text, Consumer<Reference> readListener, boolean acceptsObjectArrays) {
    this.acceptsObjectArrays = acceptsObjectArrays;
    this.text = text;
    this.readListener = readListener;
  }

  Template parseTemplate() {
    return parseUntil(() -> false, "[]\\");
  }

  /** Parses to the end of the text, or until {@code isAtEnd} is true outside an expression. */
  private Template parseUntil(BooleanSupplier isAtEnd, String escapable) {
    List<Part> parts = new ArrayList<>();
    StringBuilder literal = new StringBuilder();
    while (offset < text.length() && !isAtEnd.getAsBoolean()) {
      char c = text.charAt(offset++);
      if (c == '\\' && offset < text.length() && escapable.indexOf(text.charAt(offset)) >= 0) {
        literal.append(text.charAt(offset++));
      } else if (c == '[' && peekChar() == ']') {
        literal.append("[]");
        offset++;
      } else if (c == '[' && !startsObjectArray()) {
        flushLiteral(literal, parts);
        parts.add(parseExpression());
      } else {
        literal.append(c);
      }
    }
    flushLiteral(literal, parts);
    return new Template(List.copyOf(parts));
  }

  private boolean startsObjectArray() {
    return acceptsObjectArrays
        && depth == 0
        && OBJECT_START.matcher(text).region(offset, text.length()).lookingAt();
  }

  private static void flushLiteral(StringBuilder literal, List<Part> parts) {
    if (!literal.isEmpty()) {
      parts.add(new Literal(literal.toString()));
      literal.setLength(0);
    }
  }

  private Expression parseExpression() {
    if (++depth > MAX_NESTING) {
      throw RsdException.ofFatal(
          "Brackets are nested more than " + MAX_NESTING + " deep." + ESCAPE_HINT);
    }
    skipSpace();
    List<Pipe> pipes = new ArrayList<>();
    Reference source = null;
    Matcher identifier = IDENTIFIER.matcher(text).region(offset, text.length());
    if (identifier.lookingAt() && text.startsWith("(", identifier.end())) {
      pipes.add(parsePipe());
    } else {
      source = parseReference();
    }
    while (acceptChar('|')) {
      pipes.add(parsePipe());
    }
    if (!acceptChar(']')) {
      throw RsdException.ofFatal(
          "Expected '|' or ']' at character " + (offset + 1) + " of the value." + ESCAPE_HINT);
    }
    depth--;
    return new Expression(source, List.copyOf(pipes));
  }

  private Reference parseReference() {
    Template name = stripEnd(parseUntil(() -> "|]\"'{},\n".indexOf(peekChar()) >= 0, ""));
    if (name.parts().isEmpty()) {
      throw RsdException.ofFatal(
          "Expected an attribute's name at character "
              + (offset + 1)
              + " of the value."
              + ESCAPE_HINT);
    }
    Reference reference = Reference.of(null, name);
    readListener.accept(reference);
    return reference;
  }

  private Pipe parsePipe() {
    skipSpace();
    Matcher identifier = IDENTIFIER.matcher(text).region(offset, text.length());
    if (!identifier.lookingAt()) {
      throw RsdException.ofFatal(
          "Expected a formatter's name at character " + (offset + 1) + " of the value.");
    }
    offset = identifier.end();
    Formatter formatter = Formatters.getFormatter(identifier.group());
    List<Template> arguments = new ArrayList<>();
    if (acceptChar('(') && !acceptChar(')')) {
      do {
        arguments.add(parseArgument());
      } while (acceptChar(','));
      if (!acceptChar(')')) {
        throw RsdException.ofFatal(
            "The arguments of " + identifier.group() + " have no closing quote or ')'.");
      }
    }
    formatter.checkArguments(arguments.size());
    return new Pipe(formatter, List.copyOf(arguments));
  }

  private Template parseArgument() {
    skipSpace();
    String quotes = TypographicChars.getClosingQuotes(peekChar());
    if (quotes.isEmpty()) {
      return parseUnquotedArgument();
    }
    offset++;
    Template argument =
        parseUntil(() -> quotes.indexOf(peekChar()) >= 0 && endsArgument(offset + 1), "[]\\'\"");
    offset = Math.min(offset + 1, text.length());
    return argument;
  }

  private Template parseUnquotedArgument() {
    int[] parenthesisDepth = {0};
    return stripEnd(
        parseUntil(
            () -> {
              boolean isAtEnd = parenthesisDepth[0] == 0 && ",)]".indexOf(peekChar()) >= 0;
              parenthesisDepth[0] += peekChar() == '(' ? 1 : peekChar() == ')' ? -1 : 0;
              return isAtEnd;
            },
            "[]\\'\",()"));
  }

  private boolean endsArgument(int position) {
    int next = position;
    while (next < text.length() && isSpace(text.charAt(next))) {
      next++;
    }
    return next < text.length() && (text.charAt(next) == ',' || text.charAt(next) == ')');
  }

  private static Template stripEnd(Template template) {
    List<Part> parts = new ArrayList<>(template.parts());
    if (!parts.isEmpty() && parts.get(parts.size() - 1) instanceof Literal last) {
      parts.remove(parts.size() - 1);
      flushLiteral(new StringBuilder(last.text().replace('\u00a0', ' ').stripTrailing()), parts);
    }
    return new Template(List.copyOf(parts));
  }

  private boolean acceptChar(char expected) {
    skipSpace();
    boolean found = offset < text.length() && peekChar() == expected;
    offset += found ? 1 : 0;
    return found;
  }

  private void skipSpace() {
    while (offset < text.length() && isSpace(peekChar())) {
      offset++;
    }
  }

  private static boolean isSpace(char c) {
    return Character.isWhitespace(c) || c == '\u00a0';
  }

  private char peekChar() {
    return offset < text.length() ? text.charAt(offset) : '\0';
  }
}
