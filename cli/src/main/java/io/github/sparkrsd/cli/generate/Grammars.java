package io.github.sparkrsd.cli.generate;

import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.common.io.Body;
import io.github.sparkrsd.runtime.common.io.Dom;
import java.io.StringReader;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import javax.xml.XMLConstants;
import javax.xml.namespace.QName;
import org.apache.ws.commons.schema.XmlSchema;
import org.apache.ws.commons.schema.XmlSchemaCollection;
import org.apache.ws.commons.schema.XmlSchemaElement;
import org.apache.ws.commons.schema.XmlSchemaException;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Element;
import org.xml.sax.InputSource;

/** The XSD schemas of a WADL, inline and included. */
final class Grammars {
  private final XmlSchemaCollection schemas = new XmlSchemaCollection();
  private final SpecLoader documents;
  private final List<String> loadErrors = new ArrayList<>();

  Grammars(Element application, String location, SpecLoader documents) {
    this.documents = documents;
    schemas.setSchemaResolver(this::resolveSchema);
    try {
      for (Element inline : Dom.findDescendants(application, "grammars", "schema")) {
        tryRead(() -> schemas.read(inline, location));
      }
      for (Element include : Dom.findDescendants(application, "grammars", "include")) {
        String target = SpecLoader.resolveReference(location, include.getAttribute("href"));
        tryRead(() -> readInclude(target));
      }
    } catch (XmlSchemaException | IllegalStateException | IllegalArgumentException e) {
      throw RsdException.ofFatal(
              SpecLoader.getDisplayName(location)
                  + " has a grammar that is not valid XSD: "
                  + e.getMessage())
          .withCause(e);
    }
  }

  /** Why schemas are missing. A resource that needs one takes its columns from a sample. */
  List<String> getLoadErrors() {
    return loadErrors;
  }

  private void readInclude(String target) {
    Element schema =
        Dom.parseDocument(SpecLoader.getDisplayName(target), documents.loadDocument(target));
    if (XMLConstants.W3C_XML_SCHEMA_NS_URI.equals(schema.getNamespaceURI())) {
      schemas.read(schema, target);
    }
  }

  /** Tolerates a file that does not exist, but not one that is invalid. */
  private void tryRead(Runnable read) {
    try {
      read.run();
    } catch (RsdException e) {
      if (!e.hasCause(NoSuchFileException.class) && e.getHttpStatus().isEmpty()) {
        throw e;
      }
      loadErrors.add("An XSD could not be loaded: " + e.getMessage());
    }
  }

  /** Finds a global element. WADLs written by hand often leave out its namespace. */
  Optional<SchemaField> findElement(@Nullable String namespace, String localName) {
    Optional<XmlSchemaElement> exact =
        Optional.ofNullable(schemas.getElementByQName(new QName(namespace, localName)));
    return exact
        .or(
            () ->
                Arrays.stream(schemas.getXmlSchemas())
                    .map(XmlSchema::getElements)
                    .flatMap(elements -> elements.values().stream())
                    .filter(element -> localName.equals(element.getName()))
                    .findFirst())
        .map(element -> new XsdConverter(schemas).convertElement(element, false));
  }

  private @Nullable InputSource resolveSchema(
      @Nullable String namespace, @Nullable String reference, String base) {
    if (reference == null || XMLConstants.XML_NS_URI.equals(namespace)) {
      return null;
    }
    String target = SpecLoader.resolveReference(base, reference);
    String text = documents.readText(target);
    // The library's own parser would accept a DOCTYPE.
    Dom.parseDocument(SpecLoader.getDisplayName(target), Body.ofText(text));
    InputSource source = new InputSource(new StringReader(text));
    source.setSystemId(target);
    return source;
  }
}
