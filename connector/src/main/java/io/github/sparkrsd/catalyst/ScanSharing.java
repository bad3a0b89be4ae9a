package io.github.sparkrsd.catalyst;

import io.github.sparkrsd.read.RsdScan;
import io.github.sparkrsd.read.ScanGroup;
import io.github.sparkrsd.read.SharedDocument;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/** Rewrites a bound plan so that scans which would repeat requests read one {@link RowCache}. */
final class ScanSharing {
  private record Occurrence(RsdScan scan, ScanUsage usage) {}

  private record SharedGroup(
      ScanGroup group, @Nullable SharedDocument document, Map<Object, RowCache> cachesByKeys) {}

  private final QueryState query;
  private final List<Occurrence> occurrences = new ArrayList<>();
  private final Set<LogicalPlan> visitedSources =
      Collections.newSetFromMap(new IdentityHashMap<>());
  private final Map<RsdScan, SharedGroup> groupsByScan = new HashMap<>();

  private ScanSharing(QueryState query) {
    this.query = query;
  }

  /** Also resolves each {@link DeferredPlan}, whose scans take part in the sharing. */
  static LogicalPlan shareScans(LogicalPlan plan, QueryState query) {
    ScanSharing sharing = new ScanSharing(query);
    sharing.collectOccurrences(plan, ScanUsage.ONCE);
    List<ScanGroup> groups =
        ScanGroup.groupScans(sharing.occurrences.stream().map(Occurrence::scan).distinct().toList())
            .stream()
            .filter(group -> !sharing.defeatsLimit(group))
            .toList();
    Map<ScanGroup, SharedDocument> documents = SharedDocument.findDocuments(groups);
    groups.forEach(group -> sharing.addGroupIfRepeated(group, documents.get(group)));
    return sharing.rewritePlan(plan);
  }

  private void collectOccurrences(LogicalPlan node, ScanUsage usage) {
    if (node instanceof DeferredPlan deferred && visitedSources.add(deferred.getSource())) {
      collectOccurrences(deferred.getSource(), ScanUsage.ONCE);
    }
    if (!node.isStreaming()) {
      CatalystTrees.findScan(node).ifPresent(scan -> occurrences.add(new Occurrence(scan, usage)));
    }
    CatalystTrees.getChildren(node)
        .forEach(child -> collectOccurrences(child, usage.getChildUsage(node)));
    CatalystTrees.getSequence(node, "subqueries", LogicalPlan.class)
        .forEach(subquery -> collectOccurrences(subquery, ScanUsage.ONCE));
  }

  private List<Occurrence> getOccurrences(ScanGroup group) {
    return occurrences.stream().filter(each -> group.getScans().contains(each.scan())).toList();
  }

  /** Loading a cache reads to the end of the table, or to the limit that was pushed down. */
  private boolean defeatsLimit(ScanGroup group) {
    return !group.hasLimit()
        && getOccurrences(group).stream().allMatch(each -> each.usage() == ScanUsage.PARTIAL);
  }

  private void addGroupIfRepeated(ScanGroup group, @Nullable SharedDocument document) {
    List<Occurrence> members = getOccurrences(group);
    if (document != null) {
      document.addGroup(group);
    } else if (members.size() == 1 && members.get(0).usage() != ScanUsage.REPEATED) {
      return;
    }
    SharedGroup shared = new SharedGroup(group, document, new ConcurrentHashMap<>());
    group.getScans().forEach(scan -> groupsByScan.put(scan, shared));
  }

  private LogicalPlan rewritePlan(LogicalPlan node) {
    if (node instanceof DeferredPlan deferred) {
      return deferred.resolvePlan(this::rewritePlan);
    }
    RsdScan scan = CatalystTrees.findScan(node).orElse(null);
    SharedGroup shared = groupsByScan.get(scan);
    if (scan != null && shared != null) {
      return createSharedRead(node, shared.group().getMergedScan(scan), shared);
    }
    return CatalystTrees.mapSubqueries(
        CatalystTrees.mapChildren(node, this::rewritePlan),
        subquery -> CatalystTrees.mapPlan(subquery, this::rewritePlan));
  }

  private RowCache createCache(RsdScan scan, @Nullable SharedDocument document) {
    if (document == null) {
      return new RowCache(query, scan.getTableName(), new Object());
    }
    query.releaseAfterQuery(document::releaseResponses);
    // One table at a time, so that each finds the responses of the previous one.
    return new RowCache(query, scan.getTableName(), document);
  }

  private LogicalPlan createSharedRead(LogicalPlan leaf, RsdScan merged, SharedGroup shared) {
    List<Attribute> output = CatalystTrees.getOutput(leaf);
    Map<String, Attribute> mergedByName = new LinkedHashMap<>();
    for (Attribute attribute : CatalystTrees.toAttributes(merged.readSchema())) {
      mergedByName.put(attribute.name(), attribute);
    }
    List<Expression> selected = new ArrayList<>();
    for (Attribute own : output) {
      Attribute source = Objects.requireNonNull(mergedByName.get(own.name()));
      if (source.dataType().equals(own.dataType())) {
        mergedByName.put(own.name(), own);
        selected.add(own);
      } else {
        selected.add(
            CatalystTrees.createAlias(
                FieldSelector.selectFields(source, own.dataType()), own.name(), own.exprId()));
      }
    }
    List<Attribute> mergedOutput = List.copyOf(mergedByName.values());
    LogicalPlan read =
        new RsdSharedRead(
            CatalystTrees.withOutput(CatalystTrees.withScan(leaf, merged), mergedOutput),
            () ->
                shared
                    .cachesByKeys()
                    .computeIfAbsent(
                        merged.resolveRuntimeValues(),
                        keys -> createCache(merged, shared.document())));
    return mergedOutput.equals(output) ? read : CatalystTrees.selectNamed(selected, read);
  }
}
