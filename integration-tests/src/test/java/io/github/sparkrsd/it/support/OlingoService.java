package io.github.sparkrsd.it.support;

import io.github.sparkrsd.testing.MockApi;
import io.github.sparkrsd.testing.Request;
import io.github.sparkrsd.testing.Response;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import org.apache.olingo.commons.api.data.ContextURL;
import org.apache.olingo.commons.api.data.Entity;
import org.apache.olingo.commons.api.data.EntityCollection;
import org.apache.olingo.commons.api.edm.EdmEntitySet;
import org.apache.olingo.commons.api.format.ContentType;
import org.apache.olingo.commons.api.http.HttpMethod;
import org.apache.olingo.server.api.OData;
import org.apache.olingo.server.api.ODataHandler;
import org.apache.olingo.server.api.ODataLibraryException;
import org.apache.olingo.server.api.ODataRequest;
import org.apache.olingo.server.api.ODataResponse;
import org.apache.olingo.server.api.ServiceMetadata;
import org.apache.olingo.server.api.processor.EntityCollectionProcessor;
import org.apache.olingo.server.api.serializer.EntityCollectionSerializerOptions;
import org.apache.olingo.server.api.uri.UriInfo;
import org.apache.olingo.server.api.uri.UriResourceEntitySet;

/**
 * An OData service on Apache Olingo, which writes its metadata and JSON, and parses every query
 * option and checks it against the model. It sends pages of {@link #PAGE_SIZE} entities.
 */
public final class OlingoService implements EntityCollectionProcessor {
  public static final int PAGE_SIZE = 50;
  private static final String ROOT = "/shop.svc";

  private final OData odata = OData.newInstance();
  private final ServiceMetadata metadata = odata.createServiceMetadata(new ShopModel(), List.of());
  private final MockApi api;
  private final int orders;

  public OlingoService(MockApi api, int orders) {
    this.api = api;
    this.orders = orders;
    api.onPath(ROOT, this::handleRequest).onPath(ROOT + "/*", this::handleRequest);
  }

  public String getUrl() {
    return api.getUrl(ROOT);
  }

  private Response handleRequest(Request received) throws IOException {
    ODataRequest request = new ODataRequest();
    request.setMethod(HttpMethod.GET);
    request.setRawBaseUri(getUrl());
    request.setRawRequestUri(api.getUrl(received.uri().toString()));
    request.setRawODataPath(received.uri().getRawPath().substring(ROOT.length()));
    request.setRawQueryPath(received.uri().getRawQuery());
    received.headers().forEach(request::addHeader);
    ODataHandler handler = odata.createRawHandler(metadata);
    handler.register(this);
    ODataResponse response = handler.process(request);
    if (response.getContent() == null) {
      return Response.ofStatus(response.getStatusCode())
          .withHeader("Location", response.getHeader("Location"));
    }
    return Response.ofBytes(
            response.getHeader("Content-Type"), response.getContent().readAllBytes())
        .withStatus(response.getStatusCode());
  }

  @Override
  public void init(OData ignored, ServiceMetadata ignoredMetadata) {}

  @Override
  public void readEntityCollection(
      ODataRequest request, ODataResponse response, UriInfo query, ContentType format)
      throws ODataLibraryException {
    EdmEntitySet set = ((UriResourceEntitySet) query.getUriResourceParts().get(0)).getEntitySet();
    List<Entity> matches =
        ShopModel.createEntities(set.getName(), orders)
            .filter(
                entity ->
                    query.getFilterOption() == null
                        || OlingoFilter.matchesFilter(
                            query.getFilterOption().getExpression(), entity))
            .toList();
    List<Entity> selected =
        matches.stream()
            .skip(query.getSkipOption() == null ? 0 : query.getSkipOption().getValue())
            .limit(query.getTopOption() == null ? Long.MAX_VALUE : query.getTopOption().getValue())
            .toList();
    int offset =
        query.getSkipTokenOption() == null
            ? 0
            : Integer.parseInt(query.getSkipTokenOption().getValue());
    EntityCollection page = new EntityCollection();
    page.getEntities().addAll(selected.stream().skip(offset).limit(PAGE_SIZE).toList());
    page.setCount(matches.size());
    if (offset + PAGE_SIZE < selected.size()) {
      String requestUrl = request.getRawRequestUri().replaceFirst(".\\$skiptoken=\\d+", "");
      page.setNext(
          URI.create(
              requestUrl
                  + (requestUrl.contains("?") ? "&" : "?")
                  + "$skiptoken="
                  + (offset + PAGE_SIZE)));
    }
    EntityCollectionSerializerOptions options =
        EntityCollectionSerializerOptions.with()
            .contextURL(ContextURL.with().entitySet(set).build())
            .select(query.getSelectOption())
            .count(query.getCountOption())
            .build();
    response.setContent(
        odata
            .createSerializer(format)
            .entityCollection(metadata, set.getEntityType(), page, options)
            .getContent());
    response.setStatusCode(200);
    response.setHeader("Content-Type", format.toContentTypeString());
  }
}
