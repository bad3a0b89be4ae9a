package io.github.sparkrsd.runtime.schema.codegen;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tables whose RSD text is written on demand, from a sample or from a service's description. */
public interface GeneratedTables {
  List<String> getTableNames();

  /**
   * The name, as {@link #getTableNames} returns it, of the table that a user requested.
   *
   * @param requested null if the user named none
   */
  default String resolveName(@Nullable String requested) {
    return TableNames.resolveName(requested, getTableNames(), "the data");
  }

  /** The RSD text for a name that {@link #resolveName} gave. It holds no secret. */
  String generateRsd(String name);
}
