package io.github.sparkrsd.read;

import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.data.vector.Column;
import io.github.sparkrsd.runtime.language.script.Script;
import io.github.sparkrsd.runtime.pushdown.Condition;
import io.github.sparkrsd.runtime.pushdown.ScanSpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.SupportsPushDownFilters;
import org.apache.spark.sql.connector.read.SupportsPushDownLimit;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.sources.IsNotNull;
import org.apache.spark.sql.types.StructType;

/** Collects the filters, columns and limit that Spark pushes down to one scan. */
public final class RsdScanBuilder
    implements SupportsPushDownFilters, SupportsPushDownRequiredColumns, SupportsPushDownLimit {
  private final ScanContext context;
  private final List<Condition> conditions = new ArrayList<>();
  private final Set<String> constrained = new HashSet<>();
  private final Set<String> notNull = new HashSet<>();
  private final List<Filter> pushed = new ArrayList<>();
  private List<Column> columns;
  private long limit = ScanSpec.NO_LIMIT;

  public RsdScanBuilder(
      Script script, List<Column> tableColumns, Settings settings, SparkSession session) {
    this.context = new ScanContext(script, settings, session);
    this.columns = tableColumns;
  }

  @Override
  public Filter[] pushFilters(Filter[] filters) {
    FilterTranslator translator = new FilterTranslator(context.getColumns());
    List<Filter> residualFilters = new ArrayList<>();
    Map<Filter, String> columnsByFilter = new LinkedHashMap<>();
    for (Filter filter : filters) {
      Optional<Condition> condition = translator.toCondition(filter);
      List<String> names = translator.getReferencedColumns(filter);
      if (condition.isPresent()) {
        conditions.add(condition.get());
        pushed.add(filter);
        columnsByFilter.put(filter, condition.get().column());
      } else if (filter instanceof IsNotNull && names.size() == 1) {
        notNull.addAll(names);
        columnsByFilter.put(filter, names.get(0));
      } else {
        constrained.addAll(names);
        residualFilters.add(filter);
      }
    }
    columnsByFilter.forEach(
        (filter, column) -> {
          if (context.isInputOnly(column)
              && context.getBinder().isFullyPushedDown(column, conditions)) {
            notNull.remove(column);
          } else {
            residualFilters.add(filter);
          }
        });
    // Preserve Spark's order: an earlier filter may exclude values on which a later cast
    // fails.
    return Arrays.stream(filters).filter(residualFilters::contains).toArray(Filter[]::new);
  }

  @Override
  public Filter[] pushedFilters() {
    return pushed.toArray(Filter[]::new);
  }

  @Override
  public void pruneColumns(StructType required) {
    columns =
        Arrays.stream(required.fields())
            .map(field -> SparkTypes.pruneColumn(context.getColumn(field.name()), field.dataType()))
            .toList();
  }

  /** Each task stops at the limit, and Spark applies it again to the combined rows. */
  @Override
  public boolean pushLimit(int rowCount) {
    limit = rowCount;
    return true;
  }

  @Override
  public Scan build() {
    List<String> descriptions = pushed.stream().map(Filter::toString).toList();
    return new RsdScan(
        context,
        new Pushdown(columns, conditions, constrained, notNull, descriptions, limit),
        null);
  }
}
