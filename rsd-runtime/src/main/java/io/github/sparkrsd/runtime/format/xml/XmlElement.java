package io.github.sparkrsd.runtime.format.xml;

import io.github.sparkrsd.runtime.format.rescue.SourceNode;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.text.StringEscapeUtils;

/** An element or an attribute that is buffered for a nested column, as repeats may be apart. */
final class XmlElement {
  /** The qualified name, which for an attribute starts with {@code @}. */
  final String name;

  /** The attributes, then the child elements. */
  final List<XmlElement> members = new ArrayList<>(0);

  /** The text outside the child elements. */
  final StringBuilder text = new StringBuilder(0);

  boolean isNil;

  /** The length of the parent's text before this element. */
  int parentTextOffset;

  XmlElement(String name) {
    this.name = name;
  }

  static XmlElement ofAttribute(String name, String value) {
    XmlElement attribute = new XmlElement("@" + name);
    attribute.text.append(value);
    return attribute;
  }

  boolean isAttribute() {
    return name.charAt(0) == '@';
  }

  boolean hasChildElements() {
    return !members.isEmpty() && !members.get(members.size() - 1).isAttribute();
  }

  /** Appends the text and the child elements, in document order. */
  void appendInnerXml(StringBuilder xml) {
    int offset = 0;
    for (XmlElement child : members) {
      if (!child.isAttribute()) {
        xml.append(escapeText(text.substring(offset, child.parentTextOffset)));
        offset = child.parentTextOffset;
        child.appendOuterXml(xml);
      }
    }
    xml.append(escapeText(text.substring(offset)));
  }

  private void appendOuterXml(StringBuilder xml) {
    xml.append('<').append(name);
    for (XmlElement member : members) {
      if (member.isAttribute()) {
        String value = StringEscapeUtils.escapeXml10(member.text.toString());
        xml.append(' ').append(member.name.substring(1)).append("=\"").append(value).append('"');
      }
    }
    appendInnerXml(xml.append('>'));
    xml.append("</").append(name).append('>');
  }

  private static String escapeText(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;").replace("]]>", "]]&gt;");
  }

  SourceNode toSourceNode() {
    SourceNode node =
        new SourceNode(
            isAttribute() ? SourceNode.Kind.STRING : SourceNode.Kind.ELEMENT,
            isNil ? null : text.toString());
    for (XmlElement member : members) {
      // A schema hint is no data.
      if (!member.name.startsWith("@xsi:")) {
        node.addMember(member.name, member.toSourceNode());
      }
    }
    return node;
  }

  boolean hasText() {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) > ' ') {
        return true;
      }
    }
    return false;
  }
}
