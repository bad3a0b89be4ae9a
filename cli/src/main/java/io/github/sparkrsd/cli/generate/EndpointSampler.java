package io.github.sparkrsd.cli.generate;

import io.github.sparkrsd.runtime.common.config.ReadOptions;
import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.format.FormatOptions;
import io.github.sparkrsd.runtime.operation.RuntimeServices;
import io.github.sparkrsd.runtime.schema.codegen.TableModel;
import io.github.sparkrsd.runtime.schema.discovery.Envelope;
import io.github.sparkrsd.runtime.schema.discovery.PagingSampler;
import io.github.sparkrsd.runtime.schema.discovery.Sample;
import io.github.sparkrsd.runtime.schema.discovery.SampleFetcher;
import io.github.sparkrsd.runtime.schema.discovery.TableInferrer;
import io.github.sparkrsd.runtime.schema.paging.PageProbe;
import io.github.sparkrsd.runtime.schema.paging.ResponseEnvelope;
import java.util.Map;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** Fetches sample responses from one URL. */
final class EndpointSampler {
  private final Settings settings;
  private final RuntimeServices host;
  private @Nullable ResponseEnvelope structure;

  EndpointSampler(HttpUrl url, Settings settings, RuntimeServices host) {
    this.settings = settings.withOption(ReadOptions.URI.name(), url.toString());
    this.host = host;
  }

  /** Returns the response's structure, which is fetched once and cached. */
  ResponseEnvelope getStructure() {
    if (structure == null) {
      structure =
          SampleFetcher.inspectSample(settings, () -> host, host.files(), this::inferStructure);
    }
    return structure;
  }

  PageProbe createProbe(TableModel table) {
    return new PagingSampler(table, settings, host);
  }

  /** A response that has an id and no paging is one record, as it is in a schema. */
  private ResponseEnvelope inferStructure(Sample sample) {
    ResponseEnvelope inferred = inferStructure(sample, settings);
    boolean isSingleRecord =
        inferred.fields().stream().anyMatch(field -> field.path().equalsIgnoreCase("/json/id"))
            && inferred.fields().stream().noneMatch(SchemaAnalyzer::isTopLevelPagingField)
            && inferred.findNextPageIndicator().isEmpty();
    return isSingleRecord
        ? inferStructure(
            sample, settings.withDefaults(Map.of(FormatOptions.JSON_PATH.name(), "/json")))
        : inferred;
  }

  private static ResponseEnvelope inferStructure(Sample sample, Settings settings) {
    TableModel table = TableInferrer.inferTables(sample, settings).get(0);
    return Envelope.of(sample, table, settings);
  }
}
