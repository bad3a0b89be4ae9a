package io.github.sparkrsd.cli.generate;

import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.common.io.Dom;
import io.github.sparkrsd.runtime.format.Format;
import io.github.sparkrsd.runtime.schema.paging.RequestParameter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

/** Finds the readable resources of a WADL. */
final class Wadl {
  private final String name;
  private final Grammars grammars;
  private final Map<String, Element> byId = new HashMap<>();
  private final Set<Element> activeTypes = new HashSet<>();
  private final List<ApiResource> apiResources = new ArrayList<>();

  private Wadl(Element application, String location, SpecLoader loader) {
    name = SpecLoader.getDisplayName(location);
    grammars = new Grammars(application, location, loader);
    indexElements(application);
  }

  static List<ApiResource> readResources(String location, SpecLoader loader) {
    Element application =
        Dom.parseDocument(SpecLoader.getDisplayName(location), loader.loadDocument(location));
    if (!application.getLocalName().equals("application")) {
      throw RsdException.ofFatal(
          "%s is not a WADL: its root is <%s>, not <application>."
              .formatted(SpecLoader.getDisplayName(location), application.getLocalName()));
    }
    Wadl wadl = new Wadl(application, location, loader);
    for (Element resources : Dom.findChildren(application, "resources")) {
      String base = SpecLoader.resolveBaseUrl(location, resources.getAttribute("base"));
      Dom.findChildren(resources, "resource")
          .forEach(child -> wadl.visitResource(child, base, "", List.of()));
    }
    return wadl.apiResources;
  }

  private void indexElements(Element application) {
    NodeList all = application.getElementsByTagNameNS(application.getNamespaceURI(), "*");
    for (int i = 0, count = all.getLength(); i < count; i++) {
      Element element = (Element) all.item(i);
      byId.putIfAbsent(element.getLocalName() + "#" + element.getAttribute("id"), element);
    }
  }

  private void visitResource(
      Element resource, String base, String parent, List<Parameter> inherited) {
    String segment = resource.getAttribute("path").replaceFirst("^/", "");
    String path = segment.isEmpty() ? parent : parent.replaceFirst("/$", "") + "/" + segment;
    List<Parameter> parameters = Parameter.mergeDeclarations(inherited, readParameters(resource));
    visitContent(resource, base, path, parameters);
    for (String reference : resource.getAttribute("type").split("\\s+", -1)) {
      Element type = reference.isEmpty() ? null : resolveReference("resource_type", reference);
      if (type != null && activeTypes.add(type)) {
        visitContent(
            type, base, path, Parameter.mergeDeclarations(parameters, readParameters(type)));
        activeTypes.remove(type);
      }
    }
  }

  private void visitContent(Element owner, String base, String path, List<Parameter> parameters) {
    List<ApiResource> variants = new ArrayList<>();
    for (Element method : resolveChildren(owner, "method")) {
      if (method.getAttribute("name").equalsIgnoreCase("GET")) {
        variants.addAll(createVariants(method, owner, base, path, parameters));
      }
    }
    variants.stream().min(Comparator.comparing(Wadl::rankVariant)).ifPresent(apiResources::add);
    // Query and header parameters belong to one resource; children inherit only path and matrix
    // ones.
    List<Parameter> inPath =
        parameters.stream()
            .filter(
                p ->
                    p.location() == Parameter.ParameterLocation.PATH
                        || p.location() == Parameter.ParameterLocation.MATRIX)
            .toList();
    Dom.findChildren(owner, "resource").forEach(child -> visitResource(child, base, path, inPath));
  }

  /** One resource for each representation of a successful response. */
  private List<ApiResource> createVariants(
      Element method, Element owner, String base, String path, List<Parameter> outer) {
    List<Parameter> parameters = outer;
    for (Element request : Dom.findChildren(method, "request")) {
      parameters = Parameter.mergeDeclarations(parameters, readParameters(request));
    }
    String description =
        getDocumentation(method).isEmpty() ? getDocumentation(owner) : getDocumentation(method);
    Set<String> headers = new HashSet<>();
    List<Element> representations = new ArrayList<>();
    for (Element response : Dom.findChildren(method, "response")) {
      if (response.getAttribute("status").matches("|(.*\\s)?2\\d\\d\\b.*")) {
        readParameters(response).forEach(header -> headers.add(header.name()));
        representations.addAll(resolveChildren(response, "representation"));
      }
    }
    List<ApiResource> variants = new ArrayList<>();
    for (Element representation : representations) {
      String type = representation.getAttribute("mediaType");
      boolean xml = ApiResource.findFormat(type).orElse(Format.XML) == Format.XML;
      SchemaField schema =
          xml && ApiResource.mayContainRows(type) ? findResponseSchema(representation) : null;
      String acceptType =
          schema != null && ApiResource.findFormat(type).isEmpty() ? "application/xml" : type;
      variants.add(
          new ApiResource(
              base,
              path,
              description,
              parameters,
              acceptType,
              schema,
              headers,
              xml && schema == null ? grammars.getLoadErrors() : List.of()));
    }
    return variants.isEmpty()
        ? List.of(
            new ApiResource(base, path, description, parameters, "", null, headers, List.of()))
        : variants;
  }

  private static int rankVariant(ApiResource variant) {
    if (variant.response() != null) {
      return -1;
    }
    return ApiResource.findFormat(variant.mediaType()).isPresent()
        ? 0
        : ApiResource.mayContainRows(variant.mediaType()) ? 1 : 2;
  }

  private @Nullable SchemaField findResponseSchema(Element representation) {
    String element = representation.getAttribute("element");
    int colon = element.indexOf(':');
    String namespace =
        representation.lookupNamespaceURI(colon < 0 ? null : element.substring(0, colon));
    return grammars.findElement(namespace, element.substring(colon + 1)).orElse(null);
  }

  private List<Parameter> readParameters(Element owner) {
    List<Parameter> parameters = new ArrayList<>();
    for (Element param : resolveChildren(owner, "param")) {
      Parameter.ParameterLocation parameterLocation =
          switch (param.getAttribute("style").toLowerCase(Locale.ROOT)) {
            case "template" -> Parameter.ParameterLocation.PATH;
            case "matrix" -> Parameter.ParameterLocation.MATRIX;
            case "query", "" -> Parameter.ParameterLocation.QUERY;
            case "header" -> Parameter.ParameterLocation.HEADER;
            default -> null;
          };
      if (parameterLocation != null) {
        parameters.add(createParameter(param, parameterLocation));
      }
    }
    return parameters;
  }

  private static Parameter createParameter(
      Element param, Parameter.ParameterLocation parameterLocation) {
    String defaultValue = param.getAttribute("default");
    Parameter parameter =
        new Parameter(
            param.getAttribute("name"),
            parameterLocation,
            XsdConverter.mapBuiltInType(param.getAttribute("type").replaceFirst(".*:", "")),
            parameterLocation == Parameter.ParameterLocation.PATH
                || param.getAttribute("required").matches("true|1"),
            defaultValue.isEmpty() ? null : defaultValue,
            false,
            RequestParameter.Range.of(null, defaultValue, null),
            false,
            getDocumentation(param));
    return param.hasAttribute("fixed")
        ? parameter.withFixedValue(param.getAttribute("fixed"))
        : parameter;
  }

  /** The children with a name, each reference replaced by what it points at. */
  private List<Element> resolveChildren(Element parent, String kind) {
    return Dom.findChildren(parent, kind).stream()
        .map(
            child ->
                child.hasAttribute("href")
                    ? resolveReference(kind, child.getAttribute("href"))
                    : child)
        .toList();
  }

  private Element resolveReference(String kind, String reference) {
    Element target = byId.get(kind + reference);
    if (target == null) {
      throw RsdException.ofFatal(
          "%s refers to the %s '%s', which is not in that file.".formatted(name, kind, reference));
    }
    return target;
  }

  private static String getDocumentation(Element element) {
    return Dom.findChildren(element, "doc").stream()
        .map(
            doc ->
                doc.getTextContent().isBlank() ? doc.getAttribute("title") : doc.getTextContent())
        .findFirst()
        .orElse("");
  }
}
