package io.github.sparkrsd.read;

import io.github.sparkrsd.files.SparkFiles;
import io.github.sparkrsd.rpc.ScanHandle;
import io.github.sparkrsd.rpc.SharedResponses;
import io.github.sparkrsd.runtime.format.FormatOptions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;

/**
 * The source of several {@code Relational} tables in one query. Their scripts differ, so their
 * scans share responses instead of rows.
 */
public final class SharedDocument {
  private final ScanHandle store;
  private int groupCount;

  private SharedDocument(ScanContext context) {
    this.store = ScanHandle.openScan(context.getSettings(), SparkFiles.of(SparkSession.active()));
  }

  /** The document of each of {@code groups} that has one in common with another. */
  public static Map<ScanGroup, SharedDocument> findDocuments(List<ScanGroup> groups) {
    Map<ScanGroup, SharedDocument> documents = new HashMap<>();
    groups.stream()
        .filter(group -> isRelational(group.getContext()))
        .collect(Collectors.groupingBy(group -> createDocumentKey(group.getContext())))
        .values()
        .stream()
        .filter(members -> members.size() > 1)
        .forEach(
            members -> {
              SharedDocument document = new SharedDocument(members.get(0).getContext());
              members.forEach(group -> documents.put(group, document));
            });
    return documents;
  }

  private static boolean isRelational(ScanContext context) {
    return context.getSettings().getValue(FormatOptions.DATA_MODEL)
            == FormatOptions.DataModel.RELATIONAL
        || context.getScript().findAssignmentsTo("datamodel").stream()
            .anyMatch(assign -> "Relational".equalsIgnoreCase(assign.value().getConstantText()));
  }

  private static Object createDocumentKey(ScanContext context) {
    return List.of(
        SharedResponses.getDocumentOptions(context.getSettings()),
        context.getScript().getUrlLiterals());
  }

  /** Makes the merged scans of {@code group} share the responses of this document. */
  public void addGroup(ScanGroup group) {
    group.setSharedResponses(new SharedResponses(store, groupCount++));
  }

  /** Deletes the stored responses. */
  public void releaseResponses() {
    store.getPlanStore().close();
  }
}
