package io.github.sparkrsd.runtime.language.script.parse;

import io.github.sparkrsd.runtime.common.error.Location;
import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.language.script.AttributeName;
import io.github.sparkrsd.runtime.language.script.parse.Node.Tag;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds keywords by their prefix and treats all else as text, because most real files are not
 * well-formed XML. The blocks of other methods are skipped without parsing.
 */
final class Scanner {
  static final int MAX_CHARACTERS = 8 << 20;
  private static final int MAX_NESTING = 100;
  private static final String SPACE = "[\\s\\u00a0]";
  private static final String NAME = "[A-Za-z_][\\w:.-]*+";
  private static final Pattern TAG_START =
      Pattern.compile("<(/?)(?:([A-Za-z]++):)?([A-Za-z]\\w*+)(?=" + SPACE + "|[/>]|\\z)");
  private static final Pattern TAG_END = Pattern.compile(SPACE + "*+(/?)" + SPACE + "*+>");
  private static final Pattern PARAMETER =
      Pattern.compile(SPACE + "*+(" + NAME + ")" + SPACE + "*+=" + SPACE + "*+");
  private static final Pattern UNQUOTED_VALUE =
      Pattern.compile("[^\\s\\u00a0>]*?(?=" + SPACE + "|/?>)");
  private static final Pattern SCRIPT_END =
      Pattern.compile("(?i)<!--|</(?:api|rsb|arc|rsp):script" + SPACE + "*+>");

  private final String file;
  private final String text;
  private final String method;
  private final Diagnostics diagnostics;
  private final Deque<Tag> openTags = new ArrayDeque<>();
  private final List<Node> rootNodes = new ArrayList<>();
  private int offset;
  private int line = 1;
  private int lineScanOffset;

  private Scanner(String file, String text, String method, Diagnostics diagnostics) {
    this.method = method;
    this.file = file;
    this.text = text.replace("\r\n", "\n").replace('\r', '\n');
    this.diagnostics = diagnostics;
  }

  /** Returns no nodes, and records the error, if a tag is malformed or incorrectly nested. */
  static List<Node> scanScript(String file, String text, String method, Diagnostics diagnostics) {
    try {
      return new Scanner(file, text, method, diagnostics).scanNodes();
    } catch (RsdException e) {
      diagnostics.addError(e);
      return List.of();
    }
  }

  private List<Node> scanNodes() {
    if (text.length() > MAX_CHARACTERS) {
      throw RsdException.ofFatal(
              "The script is larger than 8 MB. Is it a data file? Read those with the option 'uri'.")
          .withLocation(new Location(file, 1));
    }
    int textStart = 0;
    for (int next = text.indexOf('<'); next >= 0; next = text.indexOf('<', offset)) {
      offset = next;
      Matcher start = matchAt(TAG_START, offset);
      if (text.startsWith("<!--", offset)) {
        addText(textStart, offset, false);
        skipPast("-->", "comment");
      } else if (text.startsWith("<![CDATA[", offset)) {
        addText(textStart, offset, false);
        skipPast("]]>", "CDATA section");
        addText(next + "<![CDATA[".length(), offset - "]]>".length(), true);
      } else if (start != null && isKeywordTag(start)) {
        addText(textStart, offset, false);
        scanTag(start);
      } else {
        offset++;
        continue;
      }
      textStart = offset;
    }
    addText(textStart, text.length(), false);
    if (!openTags.isEmpty()) {
      throw openTags
          .element()
          .createError("<" + openTags.element().getDisplayName() + "> is never closed.");
    }
    return rootNodes;
  }

  private boolean isKeywordTag(Matcher start) {
    String name = AttributeName.toLowerCase(start.group(3));
    if (start.group(2) == null) {
      return Keywords.DECLARATIONS.contains(name)
          && openTags.stream().anyMatch(tag -> tag.name().equals("info"));
    }
    if (Keywords.PREFIXES.contains(AttributeName.toLowerCase(start.group(2)))) {
      return true;
    }
    boolean closesKeyword = !start.group(1).isEmpty() && closesInnermost(name);
    return Keywords.ALL.contains(name)
        && (closesKeyword
            || openTags.stream().noneMatch(tag -> Keywords.CAPTURING.contains(tag.name())));
  }

  private boolean closesInnermost(String name) {
    return !openTags.isEmpty() && openTags.element().name().equals(name);
  }

  private void scanTag(Matcher start) {
    Tag tag =
        new Tag(
            AttributeName.toLowerCase(start.group(3)),
            new LinkedHashMap<>(),
            new ArrayList<>(),
            getLocation(offset));
    String prefix = start.group(2);
    boolean unknown = prefix != null && !Keywords.ALL.contains(tag.name());
    if (unknown && (start.group(1).isEmpty() || !closesInnermost(tag.name()))) {
      diagnostics.addError(tag.createError(Keywords.describeUnknownKeyword(tag.name())));
    }
    offset = start.end();
    boolean isSelfClosing = readParameters(tag);
    if (!start.group(1).isEmpty()) {
      closeTag(tag);
      return;
    }
    if (prefix != null && !Keywords.PREFIXES.contains(AttributeName.toLowerCase(prefix))) {
      diagnostics.addWarning(tag.location(), "the prefix '" + prefix + ":' is read as 'api:'.");
    }
    if (isSkippedBlock(tag, method)) {
      if (!isSelfClosing) {
        skipBlock(tag);
      }
      getSiblings().add(new Tag("script", tag.parameters(), List.of(), tag.location()));
      return;
    }
    Keywords.describeIgnoredParameters(tag)
        .forEach(message -> diagnostics.addWarning(tag.location(), message));
    if (!unknown) {
      getSiblings().add(tag);
    }
    // Declarations have no children, so their closing slash is optional.
    if (!isSelfClosing && prefix != null) {
      openTags.push(tag);
    }
    if (openTags.size() > MAX_NESTING) {
      throw tag.createError("Keywords are nested more than " + MAX_NESTING + " deep.");
    }
  }

  /** Reads to the end of the tag, and returns whether it ends in a slash. */
  private boolean readParameters(Tag tag) {
    while (true) {
      Matcher end = matchAt(TAG_END, offset);
      if (end != null) {
        offset = end.end();
        return !end.group(1).isEmpty();
      }
      Matcher parameter = matchAt(PARAMETER, offset);
      if (parameter == null) {
        throw tag.createError(
            "<" + tag.getDisplayName() + "> is malformed: expected name=\"value\", '>' or '/>'.");
      }
      offset = parameter.end();
      String value = readValue(tag, parameter.group(1));
      String name = AttributeName.toLowerCase(parameter.group(1));
      // Invalid UTF-8 is allowed in a description, which cannot affect a row.
      boolean isDescription = name.equals("title") || name.startsWith("desc");
      tag.parameters()
          .put(
              name,
              Entities.decodeEntities(
                  isDescription ? value : requireValidUtf8(value, tag.location())));
    }
  }

  private String readValue(Tag tag, String parameter) {
    String quotes =
        offset < text.length() ? TypographicChars.getClosingQuotes(text.charAt(offset)) : "";
    if (quotes.isEmpty()) {
      Matcher unquoted = matchAt(UNQUOTED_VALUE, offset);
      if (unquoted != null) {
        offset = unquoted.end();
        return unquoted.group();
      }
    }
    // A quote closes the value only before a parameter or the tag end; search to the line end.
    boolean hasSeenQuote = false;
    for (int i = offset + 1; i < text.length() && !(hasSeenQuote && text.charAt(i) == '\n'); i++) {
      if (quotes.indexOf(text.charAt(i)) >= 0) {
        if (matchAt(TAG_END, i + 1) != null || startsParameter(i + 1, hasSeenQuote)) {
          String value = text.substring(offset + 1, i);
          offset = i + 1;
          return value;
        }
        hasSeenQuote = true;
      } else if (text.charAt(i) == '<' && startsKeyword(i)) {
        break;
      }
    }
    throw tag.createError(
        "The value of '"
            + parameter
            + "' in <"
            + tag.getDisplayName()
            + "> has no closing quote, or the tag has no end.");
  }

  private boolean startsParameter(int position, boolean needsSpace) {
    Matcher parameter = matchAt(PARAMETER, position);
    return parameter != null && (!needsSpace || parameter.start(1) > position);
  }

  private boolean startsKeyword(int position) {
    Matcher start = matchAt(TAG_START, position);
    return start != null
        && start.group(2) != null
        && Keywords.PREFIXES.contains(AttributeName.toLowerCase(start.group(2)));
  }

  private void closeTag(Tag tag) {
    if (Keywords.DECLARATIONS.contains(tag.name())) {
      return;
    }
    if (openTags.isEmpty()) {
      throw tag.createError("</" + tag.getDisplayName() + "> has no matching start tag.");
    }
    Tag innermost = openTags.pop();
    if (!innermost.name().equals(tag.name())) {
      throw innermost.createError(
          "<"
              + innermost.getDisplayName()
              + "> is not closed before </"
              + tag.getDisplayName()
              + "> on line "
              + tag.location().line()
              + ".");
    }
  }

  static boolean isSkippedBlock(Tag tag, String method) {
    List<String> methods = getBlockMethods(tag);
    return !methods.isEmpty() && !methods.contains(method);
  }

  /** The upper-case methods of an {@code api:script}; none for another tag. */
  static List<String> getBlockMethods(Tag tag) {
    String methods = tag.name().equals("script") ? tag.getParameter("method", "").strip() : "";
    return methods.isEmpty()
        ? List.of()
        : Arrays.asList(methods.toUpperCase(Locale.ROOT).split("[\\s,;|]+"));
  }

  private void skipBlock(Tag tag) {
    Matcher end = SCRIPT_END.matcher(text);
    while (end.find(offset)) {
      if (!end.group().equals("<!--")) {
        offset = end.end();
        return;
      }
      offset = end.start();
      skipPast("-->", "comment");
    }
    throw tag.createError("<api:script> is never closed.");
  }

  private void skipPast(String end, String constructName) {
    int found = text.indexOf(end, offset + "<!--".length());
    if (found < 0) {
      throw RsdException.ofFatal("This " + constructName + " has no closing " + end + ".")
          .withLocation(getLocation(offset));
    }
    offset = found + end.length();
  }

  private void addText(int from, int to, boolean cdata) {
    if (from < to) {
      Location location = getLocation(from);
      String content = text.substring(from, to);
      boolean isValue =
          !openTags.isEmpty() && Keywords.CAPTURING.contains(openTags.element().name());
      getSiblings()
          .add(
              new Node.Text(
                  isValue ? requireValidUtf8(content, location) : content, cdata, location));
    }
  }

  private static String requireValidUtf8(String value, Location location) {
    if (value.indexOf('\uFFFD') >= 0) {
      throw RsdException.ofFatal(
              "This line is not valid UTF-8. Save the file with the encoding UTF-8.")
          .withLocation(location);
    }
    return value;
  }

  private List<Node> getSiblings() {
    return openTags.isEmpty() ? rootNodes : openTags.element().children();
  }

  private @Nullable Matcher matchAt(Pattern pattern, int position) {
    Matcher matcher = pattern.matcher(text).region(position, text.length());
    return matcher.lookingAt() ? matcher : null;
  }

  /** {@code position} never decreases, so each line break is counted once. */
  private Location getLocation(int position) {
    for (; lineScanOffset < position; lineScanOffset++) {
      line += text.charAt(lineScanOffset) == '\n' ? 1 : 0;
    }
    return new Location(file, line);
  }
}
