package io.github.sparkrsd.runtime.operation.builtin;

import io.github.sparkrsd.runtime.common.io.Body;
import io.github.sparkrsd.runtime.format.Format;
import io.github.sparkrsd.runtime.net.http.Request;
import io.github.sparkrsd.runtime.net.http.RequestRedactor;
import io.github.sparkrsd.runtime.net.http.Response;
import io.github.sparkrsd.runtime.operation.Inputs;
import io.github.sparkrsd.runtime.operation.Invocation;
import io.github.sparkrsd.runtime.operation.OperationBatch;
import io.github.sparkrsd.runtime.operation.request.RecordExtractor;
import io.github.sparkrsd.runtime.operation.request.RequestFactory;
import io.github.sparkrsd.runtime.operation.request.UriResolver;
import io.github.sparkrsd.runtime.operation.response.BodySource;
import io.github.sparkrsd.runtime.operation.response.ParsedBody;
import io.github.sparkrsd.runtime.operation.response.ResponseClassifier;
import io.github.sparkrsd.runtime.operation.response.ResponseOptions;
import io.github.sparkrsd.runtime.operation.taint.TaintedString;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Loads the documents of a DOM or CSV operation from text, a handle or a URI. */
final class DocumentLoader {
  private static final List<String> TEXT_INPUTS = List.of("text", "handle", "data");

  private DocumentLoader() {}

  /** The inputs that are read here, with those of the operation itself. */
  static Set<String> getInputNamesWith(String... operationInputs) {
    return Stream.of(
            TEXT_INPUTS,
            List.of("uri", "file", "charset"),
            RequestFactory.INPUTS,
            ResponseOptions.INPUTS,
            List.of(operationInputs))
        .flatMap(Collection::stream)
        .collect(Collectors.toUnmodifiableSet());
  }

  static void forEachDocument(Invocation call, Consumer<BodySource> reader) {
    Inputs inputs = call.inputs();
    // With a method, "data" is the body of the request.
    Optional<String> text =
        TEXT_INPUTS.stream()
            .filter(
                key ->
                    !inputs.getValues(key).isEmpty()
                        && !(key.equals("data") && inputs.hasValue("method")))
            .findFirst();
    if (text.isPresent()) {
      reader.accept(
          BodySource.of(
              Body.ofText(inputs.getText(text.get())),
              createInputOrigin(call, text.get()),
              call.scan().getQuery().settings(),
              true));
      return;
    }
    UriResolver uri = new UriResolver(call, inputs.getValues("file").isEmpty() ? "uri" : "file");
    if (!uri.isHttp()) {
      new FileSet(call, uri).forEachFile(reader);
      return;
    }
    Request request = RequestFactory.createRequest(call, uri);
    ResponseClassifier classifier = ResponseClassifier.of(call);
    Response response =
        classifier.awaitResponse(request, call.scan().getHttpClient(call.traits().location()));
    call.scan().recordResponse();
    try (Body unused = response.body()) {
      if (!classifier.hasEmptyStatus(request, response)) {
        classifier.checkStatus(request, response, call.traits().scriptPaged());
        reader.accept(BodySource.of(request, response));
      }
    }
  }

  /**
   * Reads the fields at {@code paths} from each document's rows, as attributes named by its keys.
   */
  static void readRows(
      Invocation call,
      Format format,
      String rowPath,
      Map<String, String> paths,
      Consumer<OperationBatch> rows) {
    RecordExtractor extraction =
        RecordExtractor.ofPaths(
            call, format, rowPath, paths, ResponseClassifier.of(call).getDocumentPaths());
    forEachDocument(call, source -> ParsedBody.emitRows(call, extraction, source, "", rows));
  }

  private static OperationBatch.Origin createInputOrigin(Invocation call, String input) {
    boolean isLocal =
        !TaintedString.hasFragment(
            call.inputs().getValue(input),
            fragment -> fragment.isFromServer() || fragment.isFromFilter());
    return new OperationBatch.Origin() {
      @Override
      public String getDescription() {
        return "the input '" + input + "'";
      }

      @Override
      public boolean isLocal() {
        return isLocal;
      }

      @Override
      public String redactMessage(String message) {
        return RequestRedactor.redactText(message, call.scan().getQuery().settings());
      }
    };
  }
}
