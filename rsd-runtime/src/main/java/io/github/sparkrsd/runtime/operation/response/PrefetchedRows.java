package io.github.sparkrsd.runtime.operation.response;

import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.format.reader.ParseResult;
import io.github.sparkrsd.runtime.operation.OperationBatch;
import io.github.sparkrsd.runtime.operation.request.RecordExtractor;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The unclassified result of parsing a prefetched body. It serves only the same extractor. */
public record PrefetchedRows(
    RecordExtractor extraction, ParseResult document, List<OperationBatch> batches) {

  /** Empty for an invalid body: the parse on the script's thread reports the error. */
  public static Optional<PrefetchedRows> parseBody(RecordExtractor extraction, BodySource source) {
    List<OperationBatch> batches = new ArrayList<>();
    try {
      ParseResult document =
          extraction.readDocument(
              source.body(), "", source.headers(), source.origin(), batches::add);
      return Optional.of(new PrefetchedRows(extraction, document, batches));
    } catch (RsdException invalid) {
      return Optional.empty();
    }
  }

  ParseResult emitRows(OperationBatch.Origin origin, Consumer<OperationBatch> rows) {
    batches.forEach(
        batch -> rows.accept(new OperationBatch(batch.schema(), batch.batch(), origin)));
    return document;
  }
}
