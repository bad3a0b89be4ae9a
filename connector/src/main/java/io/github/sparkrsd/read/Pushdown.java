package io.github.sparkrsd.read;

import io.github.sparkrsd.runtime.data.vector.Column;
import io.github.sparkrsd.runtime.pushdown.Condition;
import java.util.List;
import java.util.Set;

/**
 * The columns, filters and limit that Spark pushed to the scan builder.
 *
 * @param constrainedColumns columns of filters that cannot be translated to a {@link Condition}
 * @param notNullColumns columns with an IsNotNull filter, which often implies an unpushed predicate
 */
record Pushdown(
    List<Column> columns,
    List<Condition> conditions,
    Set<String> constrainedColumns,
    Set<String> notNullColumns,
    List<String> filterDescriptions,
    long limit) {}
