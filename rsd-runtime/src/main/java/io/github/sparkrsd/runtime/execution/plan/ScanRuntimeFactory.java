package io.github.sparkrsd.runtime.execution.plan;

import io.github.sparkrsd.runtime.common.util.BoundedCache;
import io.github.sparkrsd.runtime.execution.analysis.DependenceAnalysis;
import io.github.sparkrsd.runtime.execution.interpreter.Projection;
import io.github.sparkrsd.runtime.language.script.AttributeName;
import io.github.sparkrsd.runtime.language.script.ScriptSource;
import io.github.sparkrsd.runtime.language.script.parse.ScriptParser;
import io.github.sparkrsd.runtime.operation.ConcurrencyController;
import io.github.sparkrsd.runtime.operation.RuntimeServices;
import io.github.sparkrsd.runtime.operation.ScanRuntime;
import io.github.sparkrsd.runtime.pushdown.ScanSpec;
import java.util.HashSet;
import java.util.Set;

/** Creates the scan runtime, for both planning and tasks. */
public final class ScanRuntimeFactory {
  private static final BoundedCache<ScriptSource, DependenceAnalysis> ANALYSES =
      new BoundedCache<>(16);

  private ScanRuntimeFactory() {}

  /** The tasks of a scan share one compiled script per JVM. */
  public static DependenceAnalysis getAnalysis(ScriptSource source) {
    return ANALYSES.getOrLoad(
        source, unused -> new DependenceAnalysis(ScriptParser.parseScript(source)));
  }

  public static ScanRuntime openScan(
      ScanSpec query,
      DependenceAnalysis analysis,
      Projection projection,
      RuntimeServices services,
      ConcurrencyController controller) {
    Set<String> requiredKeys = new HashSet<>(projection.getKeys());
    requiredKeys.add(AttributeName.ROWS_NEXT);
    analysis.getScript().getReadNames().stream()
        .filter(name -> !name.item().equals(AttributeName.CONNECTION))
        .map(AttributeName::toPattern)
        .forEach(requiredKeys::add);
    if (analysis.usesRowsAsInputs()) {
      requiredKeys.add("*");
    }
    return new ScanRuntime(
        query,
        analysis.getScript(),
        services,
        controller,
        key ->
            requiredKeys.stream().anyMatch(pattern -> AttributeName.matchesPattern(pattern, key)));
  }
}
