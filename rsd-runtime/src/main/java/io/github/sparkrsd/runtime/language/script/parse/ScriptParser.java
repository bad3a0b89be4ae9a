package io.github.sparkrsd.runtime.language.script.parse;

import io.github.sparkrsd.runtime.common.error.Location;
import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.language.script.Script;
import io.github.sparkrsd.runtime.language.script.ScriptSource;
import io.github.sparkrsd.runtime.language.script.ScriptWarning;
import io.github.sparkrsd.runtime.language.script.Statement;
import io.github.sparkrsd.runtime.language.script.SymbolUsage;
import io.github.sparkrsd.runtime.language.script.TableInfo;
import io.github.sparkrsd.runtime.language.script.Template;
import io.github.sparkrsd.runtime.language.script.WriteInfo;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Parses scripts and templates, and loads the files that a script includes. */
public final class ScriptParser {
  private ScriptParser() {}

  /**
   * Validates and compiles {@code source} without running it. Throws the first error, with the
   * others as suppressed exceptions.
   */
  public static Script parseScript(ScriptSource source) {
    return compileScript(source, "GET", false);
  }

  /** As {@link #parseScript}, with the block of the upper-case {@code method} in place of GET. */
  public static Script parseWriteBlock(ScriptSource source, String method) {
    return compileScript(source, method, true);
  }

  private static Script compileScript(ScriptSource source, String method, boolean isWrite) {
    Compiler compiler = new Compiler(source, method, isWrite);
    List<Statement> statements = compiler.compileScript();
    compiler.diagnostics.requireNoErrors();
    TableInfo info = compiler.info.buildTableInfo();
    List<Statement.Loop> loops = List.copyOf(compiler.loops);
    List<ScriptWarning> warnings = compiler.diagnostics.getWarnings();
    SymbolUsage usage = compiler.usage;
    List<Statement.Assign> assignments = List.copyOf(compiler.assignments.values);
    if (info.attrs().isEmpty() && (!source.isProcedure() || info.inputs().isEmpty())) {
      String problem =
          source.text().contains("<SharedDataSet")
              ? "This is a SQL Server Reporting Services data set, which shares the extension .rsd, and not an API script."
              : "The script declares no columns: expected <api:info> with at least one <attr>.";
      throw RsdException.ofFatal(problem).withLocation(new Location(source.name(), 1));
    }
    if (source.rescuedDataColumn() != null) {
      info = info.withRescuedDataColumn(source.rescuedDataColumn(), new Location(source.name(), 1));
    }
    info =
        source
            .userSchema()
            .applyTo(info, source.rescuedDataColumn(), new Location(source.name(), 1));
    WriteInfo writeInfo =
        new WriteInfo(
            isWrite,
            Map.copyOf(compiler.blockLocations),
            Set.copyOf(compiler.info.keyNames),
            Set.copyOf(compiler.info.readonlyNames),
            Set.copyOf(compiler.info.aggregateNames));
    return new Script(source, statements, info, loops, warnings, usage, assignments, writeInfo);
  }

  public static Template parseTemplate(String text) {
    return new TemplateParser(text, unused -> {}, false).parseTemplate();
  }

  /** Decodes a file and loads its includes; {@code reader} takes a relative path. */
  public static ScriptSource loadSource(
      String name, byte[] content, Function<String, byte[]> reader) {
    String text = ScriptSource.decodeText(name, content);
    return new ScriptSource(name, text, Includes.loadIncludes(name, text, reader));
  }
}
