package io.github.sparkrsd.runtime.operation.builtin;

import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.common.io.Body;
import io.github.sparkrsd.runtime.format.Format;
import io.github.sparkrsd.runtime.net.http.Request;
import io.github.sparkrsd.runtime.net.http.Response;
import io.github.sparkrsd.runtime.net.http.RsdHttpClient;
import io.github.sparkrsd.runtime.operation.Invocation;
import io.github.sparkrsd.runtime.operation.OperationBatch;
import io.github.sparkrsd.runtime.operation.request.RecordExtractor;
import io.github.sparkrsd.runtime.operation.response.BodySource;
import io.github.sparkrsd.runtime.operation.response.ParsedBody;
import io.github.sparkrsd.runtime.operation.response.ResponseClassifier;
import io.github.sparkrsd.runtime.operation.response.WriteResponses;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** A provider call in a write block: one request, without paging, prefetching or response reuse. */
final class WriteBlockCall {
  private WriteBlockCall() {}

  static void executeCall(
      Invocation call,
      Request request,
      Function<Body, Format> format,
      Consumer<OperationBatch> rows) {
    ResponseClassifier classifier = ResponseClassifier.of(call);
    RsdHttpClient http = call.scan().getHttpClient(call.traits().location());
    Invocation.RowUsage usage = call.traits().rowUsage();
    // The script depends on the rows of a lookup, so it is classified like any read.
    boolean isLookup =
        !WriteResponses.isWrite(request)
            && usage != Invocation.RowUsage.PUSHED
            && usage != Invocation.RowUsage.IGNORED;
    Response response =
        isLookup ? classifier.awaitResponse(request, http) : http.sendRequest(request);
    try (Body body = response.body()) {
      BodySource source = BodySource.of(request, response);
      RecordExtractor extractor =
          RecordExtractor.of(call, format.apply(body), classifier.getDocumentPaths());
      if (!isLookup) {
        WriteResponses.requireSuccess(call, request, response);
        if (response.isSuccessful()) {
          requireNoHtml(request, body);
          extractRows(extractor, source).forEach(batch -> batch.emitIncludedRows(rows));
        }
      } else if (!classifier.hasEmptyStatus(request, response)) {
        classifier.checkStatus(request, response, true);
        ParsedBody.emitRows(call, extractor, source, "", rows);
      }
    }
  }

  /** A login page or a web application's fallback route responds with status 200 to any request. */
  private static void requireNoHtml(Request request, Body body) {
    if (Format.isHtml(body)) {
      throw RsdException.ofFatal(
          request
              + " returned an HTML page, such as a login page, which does not confirm the write."
              + " Check the URI and the credentials. If HTML is expected, use an operation such as httpPost.");
    }
  }

  /** The write has taken effect, so a body that is empty or in another format only has no rows. */
  private static List<OperationBatch> extractRows(RecordExtractor extractor, BodySource source) {
    List<OperationBatch> batches = new ArrayList<>();
    try {
      extractor.readDocument(source.body(), "", source.headers(), source.origin(), batches::add);
      return batches;
    } catch (RsdException malformed) {
      return List.of();
    }
  }
}
