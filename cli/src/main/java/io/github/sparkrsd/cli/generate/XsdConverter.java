package io.github.sparkrsd.cli.generate;

import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.data.vector.ColumnType;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.xml.XMLConstants;
import javax.xml.namespace.QName;
import org.apache.ws.commons.schema.XmlSchemaAll;
import org.apache.ws.commons.schema.XmlSchemaAnnotated;
import org.apache.ws.commons.schema.XmlSchemaAttribute;
import org.apache.ws.commons.schema.XmlSchemaAttributeGroup;
import org.apache.ws.commons.schema.XmlSchemaAttributeGroupRef;
import org.apache.ws.commons.schema.XmlSchemaChoice;
import org.apache.ws.commons.schema.XmlSchemaCollection;
import org.apache.ws.commons.schema.XmlSchemaComplexContentExtension;
import org.apache.ws.commons.schema.XmlSchemaComplexContentRestriction;
import org.apache.ws.commons.schema.XmlSchemaComplexType;
import org.apache.ws.commons.schema.XmlSchemaContent;
import org.apache.ws.commons.schema.XmlSchemaDocumentation;
import org.apache.ws.commons.schema.XmlSchemaElement;
import org.apache.ws.commons.schema.XmlSchemaGroup;
import org.apache.ws.commons.schema.XmlSchemaGroupRef;
import org.apache.ws.commons.schema.XmlSchemaParticle;
import org.apache.ws.commons.schema.XmlSchemaSequence;
import org.apache.ws.commons.schema.XmlSchemaSimpleContentExtension;
import org.apache.ws.commons.schema.XmlSchemaSimpleContentRestriction;
import org.apache.ws.commons.schema.XmlSchemaSimpleType;
import org.apache.ws.commons.schema.XmlSchemaSimpleTypeRestriction;
import org.apache.ws.commons.schema.XmlSchemaType;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.NodeList;

/** Converts XSD elements to {@code SchemaField}s. */
final class XsdConverter {
  private final XmlSchemaCollection schemas;

  XsdConverter(XmlSchemaCollection schemas) {
    this.schemas = schemas;
  }

  static ColumnType mapBuiltInType(String localName) {
    return switch (localName) {
      case "integer",
          "int",
          "long",
          "short",
          "byte",
          "unsignedInt",
          "unsignedShort",
          "unsignedByte",
          "nonNegativeInteger",
          "positiveInteger",
          "nonPositiveInteger",
          "negativeInteger" ->
          ColumnType.LONG;
      case "double", "float" -> ColumnType.DOUBLE;
      case "decimal", "unsignedLong" -> ColumnType.DECIMAL;
      case "boolean" -> ColumnType.BOOLEAN;
      case "date" -> ColumnType.DATE;
      case "dateTime" -> ColumnType.TIMESTAMP;
      case "base64Binary" -> ColumnType.BINARY;
      default -> ColumnType.STRING;
    };
  }

  SchemaField convertElement(XmlSchemaElement element, boolean repeated) {
    if (element.isRef()) {
      QName target = element.getTargetQName();
      return convertElement(requireDefined(schemas.getElementByQName(target), target), repeated);
    }
    XmlSchemaType type = resolveType(element.getSchemaType(), element.getSchemaTypeName());
    return new SchemaField(
        element.getName(),
        getColumnType(type),
        repeated,
        getDocumentation(element),
        SchemaField.Kind.UNKNOWN,
        type == null ? element : type,
        () -> new FieldCollector().collectFields(type));
  }

  private @Nullable XmlSchemaType resolveType(
      @Nullable XmlSchemaType inline, @Nullable QName name) {
    return inline != null || name == null ? inline : schemas.getTypeByQName(name);
  }

  private ColumnType getColumnType(@Nullable XmlSchemaType type) {
    Set<XmlSchemaType> visited = Collections.newSetFromMap(new IdentityHashMap<>());
    while (type instanceof XmlSchemaSimpleType simple && visited.add(type)) {
      QName name = simple.getQName();
      if (name != null && name.getNamespaceURI().equals(XMLConstants.W3C_XML_SCHEMA_NS_URI)) {
        return mapBuiltInType(name.getLocalPart());
      }
      type =
          simple.getContent() instanceof XmlSchemaSimpleTypeRestriction restriction
              ? resolveType(restriction.getBaseType(), restriction.getBaseTypeName())
              : null;
    }
    return ColumnType.STRING;
  }

  private static String getDocumentation(XmlSchemaAnnotated item) {
    StringBuilder text = new StringBuilder();
    if (item.getAnnotation() != null) {
      for (Object entry : item.getAnnotation().getItems()) {
        NodeList markup = entry instanceof XmlSchemaDocumentation doc ? doc.getMarkup() : null;
        for (int i = 0; markup != null && i < markup.getLength(); i++) {
          text.append(markup.item(i).getTextContent());
        }
      }
    }
    return text.toString();
  }

  private static <T> T requireDefined(@Nullable T definition, QName name) {
    if (definition == null) {
      throw RsdException.ofFatal(
          "The grammar uses " + name.getLocalPart() + " but does not define it.");
    }
    return definition;
  }

  /** Collects the children and attributes of one type, through its bases and groups. */
  private final class FieldCollector {
    private final Map<String, SchemaField> fieldsByName = new LinkedHashMap<>();
    private final Set<Object> visited = Collections.newSetFromMap(new IdentityHashMap<>());

    List<SchemaField> collectFields(@Nullable XmlSchemaType type) {
      if (type instanceof XmlSchemaComplexType) {
        addType(type);
      }
      return List.copyOf(fieldsByName.values());
    }

    private void addType(@Nullable XmlSchemaType type) {
      if (type instanceof XmlSchemaSimpleType) {
        addLeaf("", type, "");
      } else if (type instanceof XmlSchemaComplexType complex && visited.add(type)) {
        if (complex.getContentModel() != null) {
          addContent(complex.getContentModel().getContent());
        }
        addAttributes(complex.getAttributes());
        addParticle(complex.getParticle(), false);
      }
    }

    private void addContent(XmlSchemaContent content) {
      if (content instanceof XmlSchemaComplexContentExtension extension) {
        addType(resolveType(null, extension.getBaseTypeName()));
        addAttributes(extension.getAttributes());
        addParticle(extension.getParticle(), false);
      } else if (content instanceof XmlSchemaComplexContentRestriction restriction) {
        addAttributes(restriction.getAttributes());
        addParticle(restriction.getParticle(), false);
      } else if (content instanceof XmlSchemaSimpleContentExtension extension) {
        addType(resolveType(null, extension.getBaseTypeName()));
        addAttributes(extension.getAttributes());
      } else if (content instanceof XmlSchemaSimpleContentRestriction restriction) {
        addType(resolveType(null, restriction.getBaseTypeName()));
      }
    }

    private void addParticle(@Nullable Object item, boolean inRepeat) {
      if (!(item instanceof XmlSchemaParticle particle) || !visited.add(item)) {
        return;
      }
      boolean repeated = inRepeat || particle.getMaxOccurs() > 1;
      List<?> members = List.of();
      if (particle instanceof XmlSchemaElement element) {
        SchemaField field = XsdConverter.this.convertElement(element, repeated);
        fieldsByName.putIfAbsent(field.name(), field);
      } else if (particle instanceof XmlSchemaSequence sequence) {
        members = sequence.getItems();
      } else if (particle instanceof XmlSchemaChoice choice) {
        members = choice.getItems();
      } else if (particle instanceof XmlSchemaAll all) {
        members = all.getItems();
      } else if (particle instanceof XmlSchemaGroupRef reference) {
        QName name = reference.getRefName();
        XmlSchemaGroup group = requireDefined(schemas.getGroupByQName(name), name);
        addParticle(group.getParticle(), repeated);
      }
      members.forEach(member -> addParticle(member, repeated));
    }

    private void addAttributes(List<?> attributes) {
      for (Object item : attributes) {
        if (item instanceof XmlSchemaAttribute attribute) {
          addAttribute(attribute);
        } else if (item instanceof XmlSchemaAttributeGroupRef reference && visited.add(item)) {
          QName name = reference.getTargetQName();
          XmlSchemaAttributeGroup group =
              requireDefined(schemas.getAttributeGroupByQName(name), name);
          addAttributes(group.getAttributes());
        }
      }
    }

    private void addAttribute(XmlSchemaAttribute attribute) {
      QName target = attribute.isRef() ? attribute.getTargetQName() : null;
      XmlSchemaAttribute declared =
          target == null ? attribute : schemas.getAttributeByQName(target);
      addLeaf(
          "@" + (target == null ? attribute.getName() : target.getLocalPart()),
          declared == null
              ? null
              : resolveType(declared.getSchemaType(), declared.getSchemaTypeName()),
          getDocumentation(attribute));
    }

    private void addLeaf(String name, @Nullable XmlSchemaType type, String description) {
      fieldsByName.put(
          name,
          new SchemaField(
              name,
              getColumnType(type),
              false,
              description,
              SchemaField.Kind.SCALAR,
              new Object(),
              List::of));
    }
  }
}
