package io.github.sparkrsd.runtime.table;

import io.github.sparkrsd.runtime.language.script.ScriptSource;
import io.github.sparkrsd.runtime.language.script.parse.ScriptParser;
import io.github.sparkrsd.runtime.schema.discovery.SanitizedUri;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** A directory or a profile of RSD files. Each file is a table with the file's name. */
interface ScriptStore {
  /** Identifies the store in error messages. */
  String getDescription();

  /** The relative paths of all files. */
  List<String> listFiles();

  byte[] readFile(String relativePath);

  default Map<String, String> readDefaults() {
    return Map.of();
  }

  /** The files by table name. None is parsed, so an invalid file does not affect the others. */
  default Map<String, String> listTables() {
    Map<String, String> tables = new TreeMap<>();
    for (String file : listFiles()) {
      String name = SanitizedUri.getStem(file);
      if (file.toLowerCase(Locale.ROOT).endsWith(".rsd") && !name.equalsIgnoreCase("sys_indexes")) {
        tables.putIfAbsent(name, file);
      }
    }
    return tables;
  }

  default ScriptSource loadScript(String file) {
    String directory = file.substring(0, file.lastIndexOf('/') + 1);
    return ScriptParser.loadSource(
        file.substring(directory.length()), readFile(file), path -> readFile(directory + path));
  }
}
