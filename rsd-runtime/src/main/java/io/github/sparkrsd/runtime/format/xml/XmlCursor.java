package io.github.sparkrsd.runtime.format.xml;

import com.fasterxml.aalto.stax.InputFactoryImpl;
import com.fasterxml.aalto.stax.OutputFactoryImpl;
import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.format.Format;
import io.github.sparkrsd.runtime.format.ParseErrors;
import java.io.InputStream;
import java.io.StringWriter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import org.codehaus.stax2.XMLStreamReader2;
import org.codehaus.stax2.XMLStreamWriter2;
import org.jspecify.annotations.Nullable;

/** An XML cursor that rejects entities and deep nesting, and can copy the events that it reads. */
final class XmlCursor {
  private static final int MAX_CACHED_NAMES = 20_000;
  private static final XMLInputFactory READERS = new InputFactoryImpl();
  private static final XMLOutputFactory WRITERS = new OutputFactoryImpl();
  private static final Pattern ATTRIBUTE_DEFAULT = Pattern.compile("<!ATTLIST[^<>\"']*+[\"']");

  static {
    READERS.setProperty(XMLInputFactory.IS_REPLACING_ENTITY_REFERENCES, false);
    WRITERS.setProperty(XMLOutputFactory.IS_REPAIRING_NAMESPACES, true);
  }

  private record Copy(StringWriter text, XMLStreamWriter2 writer) {}

  final XMLStreamReader2 reader;
  private final Deque<Copy> copies = new ArrayDeque<>();
  private final Deque<XmlElement> openElements = new ArrayDeque<>();
  private final Map<String, Map<String, String>> namesByNamespace = new HashMap<>();
  private int cachedNameCount;

  XmlCursor(InputStream utf8) throws XMLStreamException {
    reader = (XMLStreamReader2) READERS.createXMLStreamReader(utf8);
  }

  void advanceToRoot() throws XMLStreamException {
    while (!reader.isStartElement()) {
      if (nextEvent() == XMLStreamConstants.DTD
          && ATTRIBUTE_DEFAULT.matcher(reader.getText()).find()) {
        throw RsdException.ofFatal(
            "The DOCTYPE "
                + describePosition()
                + " declares a default attribute value. DTDs are not applied, so such attributes would be null. Expand the document first, for example with xmllint --dtdattr --dropdtd.");
      }
    }
  }

  /** Checks what follows the root element. */
  void advanceToEnd() throws XMLStreamException {
    while (reader.hasNext()) {
      nextEvent();
    }
  }

  int nextEvent() throws XMLStreamException {
    int event = reader.next();
    if (event == XMLStreamConstants.START_ELEMENT && reader.getDepth() > ParseErrors.MAX_DEPTH) {
      throw ParseErrors.createDepthError(Format.XML, describePosition());
    }
    if (event == XMLStreamConstants.ENTITY_REFERENCE) {
      throw RsdException.ofFatal(
          "The XML refers to the entity '&"
              + reader.getLocalName()
              + ";' "
              + describePosition()
              + ". Only XML's own five entities are expanded, since others could read local files.");
    }
    if (!copies.isEmpty()) {
      for (Copy copy : copies) {
        copy.writer().copyEventFromReader(reader, true);
      }
    }
    if (!openElements.isEmpty()) {
      bufferEvent(event, openElements.element());
    }
    return event;
  }

  /** Buffers the current element. The result is complete once its end tag has been read. */
  XmlElement bufferElement() {
    return openElements.isEmpty() ? openElement() : openElements.element();
  }

  private void bufferEvent(int event, XmlElement parent) {
    if (event == XMLStreamConstants.START_ELEMENT) {
      XmlElement child = openElement();
      child.parentTextOffset = parent.text.length();
      parent.members.add(child);
    } else if (event == XMLStreamConstants.END_ELEMENT) {
      openElements.pop();
    } else if (isText(event)) {
      parent.text.append(reader.getTextCharacters(), reader.getTextStart(), reader.getTextLength());
    }
  }

  private XmlElement openElement() {
    XmlElement element = copyStartTag();
    openElements.push(element);
    return element;
  }

  /** The current element with its attributes and no content. */
  XmlElement copyStartTag() {
    XmlElement element = new XmlElement(getElementName());
    for (int i = 0; i < reader.getAttributeCount(); i++) {
      if (isNil(i)) {
        element.isNil = true;
      } else {
        element.members.add(
            XmlElement.ofAttribute(getAttributeName(i), reader.getAttributeValue(i)));
      }
    }
    return element;
  }

  static boolean isText(int event) {
    return event == XMLStreamConstants.CHARACTERS || event == XMLStreamConstants.CDATA;
  }

  void skipElement() throws XMLStreamException {
    for (int open = 1; open > 0; ) {
      int event = nextEvent();
      open += event == XMLStreamConstants.START_ELEMENT ? 1 : 0;
      open -= event == XMLStreamConstants.END_ELEMENT ? 1 : 0;
    }
  }

  /** The qualified name of the current element. */
  String getElementName() {
    return resolveName(reader.getNamespaceURI(), reader.getLocalName(), reader.getPrefix());
  }

  String getAttributeName(int index) {
    return resolveName(
        reader.getAttributeNamespace(index),
        reader.getAttributeLocalName(index),
        reader.getAttributePrefix(index));
  }

  /** A name keeps its first prefix, since a document may bind several to one namespace. */
  private String resolveName(
      @Nullable String namespace, String localName, @Nullable String prefix) {
    if (namespace == null || namespace.isEmpty()) {
      return localName;
    }
    Map<String, String> names = namesByNamespace.get(namespace);
    String name = names == null ? null : names.get(localName);
    if (name == null) {
      name = prefix == null || prefix.isEmpty() ? localName : prefix + ":" + localName;
      if (cachedNameCount < MAX_CACHED_NAMES) {
        cachedNameCount++;
        namesByNamespace.computeIfAbsent(namespace, key -> new HashMap<>()).put(localName, name);
      }
    }
    return name;
  }

  boolean isNil(int attribute) {
    return reader.getAttributeLocalName(attribute).equals("nil")
        && List.of("true", "1").contains(reader.getAttributeValue(attribute));
  }

  /** Starts a copy with some text and the current start tag. Copies nest. */
  void beginCopy(String textBefore) throws XMLStreamException {
    StringWriter text = new StringWriter();
    XMLStreamWriter2 writer = (XMLStreamWriter2) WRITERS.createXMLStreamWriter(text);
    // The copy may hold several elements, which a writer only allows inside another.
    // A copy of inner XML passes its parent's end tag, which closes this one.
    writer.writeStartElement("_");
    writer.writeCharacters(textBefore);
    writer.copyEventFromReader(reader, true);
    copies.push(new Copy(text, writer));
  }

  /** Ends the innermost copy. */
  String endCopy() throws XMLStreamException {
    Copy copy = copies.pop();
    copy.writer().writeEndDocument();
    String text = copy.text().toString();
    return text.substring("<_>".length(), text.length() - "</_>".length()).strip();
  }

  /** The approximate byte offset of the current event. */
  long getOffset() {
    long bytes = reader.getLocationInfo().getStartingByteOffset();
    return bytes >= 0 ? bytes : reader.getLocationInfo().getStartingCharOffset();
  }

  private String describePosition() {
    return "at line " + reader.getLocation().getLineNumber();
  }
}
