package io.github.sparkrsd.runtime.format.xml;

import io.github.sparkrsd.runtime.data.vector.Column;
import io.github.sparkrsd.runtime.format.extract.MemberMatcher;
import io.github.sparkrsd.runtime.format.extract.PathNode;
import io.github.sparkrsd.runtime.format.extract.RowAssembler;
import io.github.sparkrsd.runtime.format.extract.Scope;
import io.github.sparkrsd.runtime.format.extract.Slot;
import io.github.sparkrsd.runtime.format.scan.Utf8Buffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import org.codehaus.stax2.XMLStreamReader2;
import org.jspecify.annotations.Nullable;

/** Follows the path tree through an XML document. */
final class XmlWalker {
  private final XmlCursor xml;
  private final XMLStreamReader2 reader;
  private final RowAssembler rows;
  private final Utf8Buffer text = new Utf8Buffer();
  private final Map<String, String> attributeKeys = new HashMap<>();

  /** By member, how often it has occurred in which parent element. */
  private int[] counts = new int[16];

  private long[] countedIn = new long[16];
  private long elementsEntered;

  XmlWalker(XmlCursor xml, RowAssembler rows) {
    this.xml = xml;
    this.reader = xml.reader;
    this.rows = rows;
  }

  void walkDocument() throws XMLStreamException {

    PathNode top = rows.layout.root;
    walkChild(top.getNextKey(top.start, xml.getElementName()).member, ++elementsEntered);
    xml.advanceToEnd();
  }

  private void walkChild(@Nullable MemberMatcher member, long parent) throws XMLStreamException {
    PathNode node =
        member != null && rows.acceptMember(member)
            ? member.getElementNode(countOccurrence(member, parent))
            : null;
    if (node == null) {
      xml.skipElement();
      return;
    }
    Scope scope = node.scope;
    if (scope == null) {
      walkElement(node);
      return;
    }
    long start = xml.getOffset();
    rows.openScope(scope);
    walkElement(node);
    rows.closeScope(scope);
    // Parents count too, or two pages of parents without children would look the same.
    if (rows.isRepeated(scope) || (scope.level && (scope.depth > 1 || scope.children.isEmpty()))) {
      rows.recordRowRange(
          start, Math.max(xml.getOffset(), reader.getLocationInfo().getEndingByteOffset()));
    }
  }

  private void walkElement(PathNode node) throws XMLStreamException {
    if (node.hasCallbacks) {
      rows.beginValue(node, xml.getElementName());
    }
    if (node.markup.length > 0) {
      xml.beginCopy("");
    }
    XmlElement buffered = node.nestedSlots.length > 0 ? xml.bufferElement() : null;
    PathNode.Key key = node.start;
    boolean nil = false;
    for (int i = 0, count = reader.getAttributeCount(); i < count; i++) {
      nil |= xml.isNil(i);
      if (!node.isLeaf()) {
        key = node.getNextKey(key, getAttributeKey(xml.getAttributeName(i)));
        PathNode attribute = key.member == null ? null : key.member.getElementNode(0);
        if (attribute != null) {
          rows.setText(attribute.slots, reader.getAttributeValue(i));
          if (attribute.nestedSlots.length > 0) {
            setNestedValues(attribute, XmlElement.ofAttribute("", reader.getAttributeValue(i)));
          }
          if (attribute.hasCallbacks) {
            rows.beginValue(attribute, xml.getAttributeName(i));
            rows.endValue(attribute);
          }
        }
      }
    }
    if (nil) {
      rows.setNull(node.slots);
    }
    Scope scope = node.scope;
    XmlElement source = scope == null || scope.rescuer == null ? null : xml.copyStartTag();
    walkContents(node, key, !nil && node.slots.length > 0, source);
    if (scope != null && source != null) {
      rows.rescueOccurrence(scope, source.toSourceNode());
    }
    if (buffered != null) {
      setNestedValues(node, buffered);
    }
    if (node.markup.length > 0) {
      rows.setText(node.markup, xml.endCopy());
    }
    if (node.hasCallbacks) {
      rows.endValue(node);
    }
  }

  private void setNestedValues(PathNode node, XmlElement element) {
    for (Slot slot : node.nestedSlots) {
      Column type = Objects.requireNonNull(rows.layout.findXmlMatchType(slot));
      rows.setText(new Slot[] {slot}, XmlJsonWriter.toJson(element, type));
    }
  }

  /**
   * The value of an element is its text or, if it has child elements, its inner XML.
   *
   * @param source receives the text and the children that hold no further rows
   */
  private void walkContents(
      PathNode node, PathNode.Key lastKey, boolean isSelected, @Nullable XmlElement source)
      throws XMLStreamException {
    long self = ++elementsEntered;
    PathNode.Key key = lastKey;
    boolean copying = false;
    text.clearBytes();
    for (int event = xml.nextEvent();
        event != XMLStreamConstants.END_ELEMENT;
        event = xml.nextEvent()) {
      if (event == XMLStreamConstants.START_ELEMENT) {
        if (isSelected && !copying) {
          copying = true;
          xml.beginCopy(new String(text.getBytes(), 0, text.getLength(), StandardCharsets.UTF_8));
        }
        key = node.getNextKey(key, xml.getElementName());
        if (source != null && (key.member == null || key.member.scope == null)) {
          source.members.add(xml.bufferElement());
        }
        walkChild(key.member, self);
      } else if (XmlCursor.isText(event)) {
        if (isSelected && !copying) {
          text.appendText(
              reader.getTextCharacters(), reader.getTextStart(), reader.getTextLength());
        }
        if (source != null && !reader.isWhiteSpace()) {
          source.text.append(reader.getText());
        }
      }
    }
    if (copying) {
      rows.setText(node.slots, xml.endCopy());
    } else if (isSelected) {
      rows.setText(node.slots, text.getBytes(), 0, text.getLength());
    }
  }

  private String getAttributeKey(String name) {
    if (attributeKeys.size() > 1024) {
      attributeKeys.clear();
    }
    return attributeKeys.computeIfAbsent(name, each -> "@" + each);
  }

  private int countOccurrence(MemberMatcher member, long parent) {
    int id = member.id;
    if (id >= counts.length) {
      counts = Arrays.copyOf(counts, id * 2);
      countedIn = Arrays.copyOf(countedIn, id * 2);
    }
    counts[id] = countedIn[id] == parent ? Math.min(counts[id], Integer.MAX_VALUE - 1) + 1 : 0;
    countedIn[id] = parent;
    return counts[id];
  }
}
