package io.github.sparkrsd.runtime.language.script;

import io.github.sparkrsd.runtime.common.error.Location;
import java.util.Map;
import java.util.Set;

/**
 * What a script declares about writes.
 *
 * @param isWrite whether the script was compiled for a write, whose calls neither page nor require
 *     rows
 * @param blockLocations the first block of each upper-case method, whether compiled or skipped
 * @param keyNames the columns with {@code key="true"}, in lower case
 * @param aggregateNames the string columns that hold JSON text, in lower case
 * @param readonlyNames the columns with {@code readonly="true"}, in lower case
 */
public record WriteInfo(
    boolean isWrite,
    Map<String, Location> blockLocations,
    Set<String> keyNames,
    Set<String> readonlyNames,
    Set<String> aggregateNames) {
  public boolean isKey(String column) {
    return keyNames.contains(AttributeName.toLowerCase(column));
  }

  public boolean isAggregate(String column) {
    return aggregateNames.contains(AttributeName.toLowerCase(column));
  }

  public boolean isReadonly(String column) {
    return readonlyNames.contains(AttributeName.toLowerCase(column));
  }
}
