package io.github.sparkrsd.runtime.table;

import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.data.vector.Column;
import io.github.sparkrsd.runtime.language.script.Script;
import io.github.sparkrsd.runtime.language.script.ScriptSource;
import io.github.sparkrsd.runtime.language.script.TableInfo;
import io.github.sparkrsd.runtime.language.script.parse.ScriptParser;
import java.util.List;
import java.util.stream.Stream;

/**
 * A table that is ready to be read.
 *
 * @param settings the read's options, with a profile's defaults
 */
public record ResolvedTable(String name, Script script, Settings settings) {
  /** This table with exactly {@code columns}, which choose, order and retype the script's. */
  public ResolvedTable withColumns(List<Column> columns) {
    ScriptSource source = script.getSource();
    return new ResolvedTable(
        name,
        ScriptParser.parseScript(source.withUserSchema(source.userSchema().withColumns(columns))),
        settings);
  }

  /** The columns that a query can select, always including that of rescuedDataColumn. */
  public List<Column> getColumns() {
    ScriptSource source = script.getSource();
    Stream<Column> rescued =
        Stream.ofNullable(source.rescuedDataColumn())
            .flatMap(columnName -> script.getInfo().findAttr(columnName).stream())
            .map(TableInfo.Attr::column);
    return Stream.concat(source.userSchema().selectColumns(script.getInfo()).stream(), rescued)
        .distinct()
        .toList();
  }
}
