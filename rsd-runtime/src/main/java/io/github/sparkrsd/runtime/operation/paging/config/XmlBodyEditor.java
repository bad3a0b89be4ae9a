package io.github.sparkrsd.runtime.operation.paging.config;

import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.common.io.Body;
import io.github.sparkrsd.runtime.common.io.Dom;
import io.github.sparkrsd.runtime.format.path.ParsedPath;
import io.github.sparkrsd.runtime.format.path.PathDialect;
import io.github.sparkrsd.runtime.format.path.Step;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

/** Puts a paging value into an element of a request's XML body. All other text stays as written. */
final class XmlBodyEditor {
  /** Tokenizes a document that is known to be well-formed. Group 1 is an element's tag. */
  private static final Pattern MARKUP =
      Pattern.compile(
          "<!--.*?-->|<!\\[CDATA\\[.*?]]>|<\\?.*?\\?>|(<(?:[^>\"']++|\"[^\"]*+\"|'[^']*+')*+>)",
          Pattern.DOTALL);

  private XmlBodyEditor() {}

  static boolean isXml(String body) {
    return body.stripLeading().startsWith("<");
  }

  static String getValueAt(String body, String path) {
    return requireElement(body, path).getTextContent().strip();
  }

  static String withValue(String body, String path, String value) {
    Element element = requireElement(body, path);
    String content =
        value
            .replace("&", "&amp;")
            .replace("<", "&lt;")
            .replace(">", "&gt;")
            .replace("\r", "&#13;");
    // The DOM has no offsets, so the element's tags are found by their index in document order.
    List<MatchResult> tags =
        MARKUP.matcher(body).results().filter(markup -> markup.group(1) != null).toList();
    MatchResult startTag =
        tags.stream().filter(tag -> !isEndTag(tag)).toList().get(getDocumentIndex(element));
    if (isEmptyElementTag(startTag)) {
      return body.substring(0, startTag.end() - "/>".length())
          + ">"
          + content
          + "</"
          + element.getTagName()
          + ">"
          + body.substring(startTag.end());
    }
    int index = tags.indexOf(startTag);
    for (int depth = 1; depth > 0; ) {
      MatchResult tag = tags.get(++index);
      depth += isEndTag(tag) ? -1 : isEmptyElementTag(tag) ? 0 : 1;
    }
    return body.substring(0, startTag.end()) + content + body.substring(tags.get(index).start());
  }

  private static int getDocumentIndex(Element element) {
    NodeList elements = element.getOwnerDocument().getElementsByTagName("*");
    int index = 0;
    while (!element.isSameNode(elements.item(index))) {
      index++;
    }
    return index;
  }

  private static boolean isEndTag(MatchResult tag) {
    return tag.group().startsWith("</");
  }

  private static boolean isEmptyElementTag(MatchResult tag) {
    return tag.group().endsWith("/>");
  }

  private static String getDeclaration(String body) {
    return body.stripLeading().startsWith("<?xml") ? body.substring(0, body.indexOf('>') + 1) : "";
  }

  /** The element must exist, since only the script knows its namespace and its position. */
  private static Element requireElement(String body, String path) {
    byte[] bytes = body.substring(getDeclaration(body).length()).getBytes(StandardCharsets.UTF_8);
    Element root = Dom.parseDocument("Data", Body.of(bytes));
    List<Element> found = List.of();
    List<Step> steps = ParsedPath.of(path, PathDialect.XML).getSteps();
    for (int i = 0; i < steps.size(); i++) {
      Step step = steps.get(i);
      found =
          i == 0
              ? Stream.of(root)
                  .filter(element -> step.name().equals(element.getLocalName()))
                  .toList()
              : found.stream().flatMap(parent -> findChildren(parent, step)).toList();
    }
    if (found.isEmpty()) {
      throw RsdException.ofFatal(
          "The paging value cannot be put at '"
              + path
              + "': 'Data' has no such element. Add it, even if it is empty.");
    }
    return found.get(0);
  }

  /** The children that match {@code step} most closely, from its index on. */
  private static Stream<Element> findChildren(Element parent, Step step) {
    return Dom.findDescendants(parent, step.name()).stream()
        .sorted(Comparator.comparingInt(child -> step.getDistance(child.getTagName())))
        .skip(Math.max(step.index(), 0));
  }
}
