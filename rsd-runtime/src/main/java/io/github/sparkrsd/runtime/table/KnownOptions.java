package io.github.sparkrsd.runtime.table;

import io.github.sparkrsd.runtime.common.config.Option;
import io.github.sparkrsd.runtime.common.config.OptionRegistry;
import io.github.sparkrsd.runtime.common.config.ReadOptions;
import io.github.sparkrsd.runtime.format.FormatOptions;
import io.github.sparkrsd.runtime.net.auth.AuthOptions;
import io.github.sparkrsd.runtime.net.http.HttpOptions;
import io.github.sparkrsd.runtime.odata.ODataOptions;
import io.github.sparkrsd.runtime.operation.paging.config.PagingOptions;
import io.github.sparkrsd.runtime.operation.response.ResponseOptions;
import io.github.sparkrsd.runtime.pushdown.StreamOptions;
import io.github.sparkrsd.runtime.schema.discovery.DiscoveryOptions;
import io.github.sparkrsd.runtime.write.WriteOptions;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;

/** Every declared option, by topic. */
public final class KnownOptions implements OptionRegistry {
  /** The options that one class declares as public constants. */
  public record Topic(String title, Class<?> declarations) {
    public List<Option<?>> listOptions() {
      List<Option<?>> options = new ArrayList<>();
      for (Field field : declarations.getFields()) {
        try {
          if (field.get(null) instanceof Option<?> option) {
            options.add(option);
          }
        } catch (IllegalAccessException e) {
          throw new LinkageError(field.toString(), e);
        }
      }
      return options;
    }
  }

  public static final List<Topic> TOPICS =
      List.of(
          new Topic("What to read, and how", ReadOptions.class),
          new Topic("Column types", SchemaOptions.class),
          new Topic("Formats", FormatOptions.class),
          new Topic("Tables without a script", DiscoveryOptions.class),
          new Topic("Incremental loads", StreamOptions.class),
          new Topic("Writes", WriteOptions.class),
          new Topic("OData", ODataOptions.class),
          new Topic("Responses", ResponseOptions.class),
          new Topic("Paging", PagingOptions.class),
          new Topic("Requests", HttpOptions.class),
          new Topic("Authentication", AuthOptions.class));

  @Override
  public List<Option<?>> listOptions() {
    return getAll();
  }

  public static List<Option<?>> getAll() {
    return TOPICS.stream().flatMap(topic -> topic.listOptions().stream()).toList();
  }
}
