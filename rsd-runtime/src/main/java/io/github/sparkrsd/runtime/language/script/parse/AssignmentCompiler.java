package io.github.sparkrsd.runtime.language.script.parse;

import io.github.sparkrsd.runtime.language.script.Reference;
import io.github.sparkrsd.runtime.language.script.Script;
import io.github.sparkrsd.runtime.language.script.Statement;
import io.github.sparkrsd.runtime.language.script.Statement.Assign;
import io.github.sparkrsd.runtime.language.script.Template;
import io.github.sparkrsd.runtime.language.script.parse.Node.Tag;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Compiles the keywords that write attributes. */
final class AssignmentCompiler {
  private static final Pattern MARKUP = Pattern.compile("<[A-Za-z/?]");
  private static final Pattern PATH_SEGMENT =
      Pattern.compile(
          "(?<![\\\\'\"])\\[(?=(\\*|\\d++|'[^']*+')]"
              + "|\\s*+(\\?\\s*+[(@!]|@|not\\(\\s*+@|[\\w:./@-]++(\\(\\))?\\s*+(!?=|[<>])))");
  private static final Pattern SETM_ENTRY =
      Pattern.compile("[\\s\\h]*+([^=\\n]++)=\\h*+(?:\"([^\"]*+)\"\\h*+(?=\\n|\\z)|([^\\n]*+))");

  /** The {@code api:set} statements whose value has no keywords, in file order. */
  final List<Assign> values = new ArrayList<>();

  private final OperandCompiler operands;
  private final Function<List<Node>, Template> capture;

  AssignmentCompiler(OperandCompiler operands, Function<List<Node>, Template> capture) {
    this.operands = operands;
    this.capture = capture;
  }

  /** {@code api:set} and {@code api:setc}. */
  List<Statement> compileSet(Tag tag) {
    String source = tag.findParameter("copyfrom");
    if (source != null) {
      return List.of(compileCopy(tag, source, "*", tag.findParameter("item"), "*"));
    }
    if (tag.findParameter("attr") == null && tag.findParameter("item") != null) {
      return List.of(new Assign(operands.compileReference(tag), Template.EMPTY, tag.location()));
    }
    Reference target = operands.recordWrite(operands.compileReference(tag));
    String value = tag.findParameter("value");
    if (value == null && !tag.getChildTags().isEmpty()) {
      return List.of(new Assign(target, capture.apply(tag.children()), tag.location()));
    }
    String text = value != null ? value : TypographicChars.stripSpaces(getText(tag.children()));
    Assign assign =
        new Assign(
            target,
            tag.name().equals("setc") ? operands.compileLiteral(text) : compileValue(target, text),
            tag.location());
    values.add(assign);
    return List.of(assign);
  }

  /**
   * In a path, {@code [*]}, {@code [0]}, {@code ['key']} and predicates are segments, not
   * expressions.
   */
  private Template compileValue(Reference target, String text) {
    String key = target.toNamePattern().key();
    boolean isPath = Script.PATH_INPUT.matcher(key).matches() || key.startsWith("map:");
    return operands.compileTemplate(isPath ? PATH_SEGMENT.matcher(text).replaceAll("\\\\[") : text);
  }

  List<Statement> compileSetm(Tag tag) {
    if (!tag.getChildTags().isEmpty()) {
      throw tag.createError("<api:setm> must contain lines of 'name = value', not keywords.");
    }
    String body = TypographicChars.stripSpaces(getText(tag.children()));
    List<Statement> assignments = new ArrayList<>();
    Matcher line = SETM_ENTRY.matcher(body);
    for (int offset = 0; offset < body.length(); offset = line.end()) {
      if (!line.region(offset, body.length()).lookingAt()) {
        throw tag.createError(
            "Entry " + (assignments.size() + 1) + " of <api:setm> is not 'name = value'.");
      }
      Reference target =
          operands.recordWrite(
              operands.compileReference(
                  tag.findParameter("item"), TypographicChars.stripSpaces(line.group(1))));
      String value =
          line.group(2) != null ? line.group(2) : TypographicChars.stripSpaces(line.group(3));
      assignments.add(new Assign(target, compileValue(target, value), tag.location()));
    }
    return assignments;
  }

  List<Statement> compileMap(Tag tag) {
    List<String> names =
        Arrays.stream(tag.requireParameter("map").split("[\\s\\h,;=]+"))
            .filter(name -> !name.isEmpty())
            .toList();
    if (names.size() % 2 != 0) {
      throw tag.createError("'map' must be pairs of names, such as \"new=old, b:*=a:*\".");
    }
    List<Statement> copies = new ArrayList<>();
    for (int i = 0; i < names.size(); i += 2) {
      copies.add(
          compileCopy(
              tag,
              tag.findParameter("from"),
              names.get(i + 1),
              tag.findParameter("to"),
              names.get(i)));
    }
    return copies;
  }

  private Statement compileCopy(
      Tag tag, @Nullable String fromItem, String from, @Nullable String toItem, String to) {
    return new Statement.Copy(
        operands.recordRead(operands.compileReference(fromItem, from)),
        operands.recordWrite(operands.compileReference(toItem, to)),
        tag.location());
  }

  private static String getText(List<Node> body) {
    boolean markup = hasMarkup(body);
    return body.stream()
        .map(node -> node instanceof Node.Text textNode ? getText(textNode, markup) : "")
        .collect(Collectors.joining());
  }

  /** Decodes entities, except in CDATA or an XML body, where they must stay encoded. */
  static String getText(Node.Text textNode, boolean inMarkup) {
    return textNode.cdata() || inMarkup
        ? textNode.text()
        : Entities.decodeEntities(textNode.text());
  }

  static boolean hasMarkup(List<Node> body) {
    return body.stream()
        .anyMatch(
            node ->
                node instanceof Node.Text textNode
                    && !textNode.cdata()
                    && MARKUP.matcher(textNode.text()).find());
  }
}
