package io.github.sparkrsd.runtime.format.rescue;

import io.github.sparkrsd.runtime.format.path.Step;
import io.github.sparkrsd.runtime.format.path.Traversal;
import io.github.sparkrsd.runtime.format.scan.FastJsonScanner;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Subtracts the columns of one level from each of its rows. Thread-safe once it is set up. */
public final class RowRescuer {
  /**
   * What one column reads.
   *
   * @param interpretations relative to the row, most likely first
   * @param readsAttributes whether the column takes the attributes of an XML element too
   */
  public record ColumnPath(
      int binding,
      List<List<Step>> interpretations,
      Traversal traversal,
      boolean readsEveryMatch,
      boolean readsAttributes) {}

  private final boolean isXml;
  private final String keyPrefix;
  private final List<ColumnPath> columns = new ArrayList<>();
  private final KnownKeys knownKeys = new KnownKeys();

  /** {@code keyPrefix} distinguishes the keys of this level from those of its parents. */
  public RowRescuer(boolean isXml, String keyPrefix) {
    this.isXml = isXml;
    this.keyPrefix = keyPrefix;
  }

  public void addColumn(ColumnPath column) {
    columns.add(column);
    column.interpretations().forEach(knownKeys::addPath);
  }

  /** True only if the JSON object whose brace is before {@code start} has nothing to rescue. */
  public boolean isFullyRead(byte[] json, int start, int limit) {
    return knownKeys.skipMembers(json, start, limit) != FastJsonScanner.FALLBACK;
  }

  /**
   * The JSON object of the data in {@code row} that no column reads, or null.
   *
   * @param maxDistances by binding, the limit on inexact names in this document
   */
  public @Nullable String rescueRow(SourceNode row, IntUnaryOperator maxDistances) {
    for (ColumnPath column : columns) {
      SourceMatcher matcher = new SourceMatcher(isXml, maxDistances.applyAsInt(column.binding()));
      column.interpretations().forEach(path -> matcher.matchPath(row, path, column.traversal()));
      if (matcher.endsWithKeyword(Step.NAME)) {
        continue;
      }
      for (SourceMatcher.Match match : matcher.getMatches()) {
        match.node().markAsRead(column.readsAttributes() || matcher.endsWithKeyword(Step.MARKUP));
        for (SourceMatcher.Match parent = match.parent();
            parent != null;
            parent = parent.parent()) {
          parent.node().isVisited = true;
        }
        if (!column.readsEveryMatch()) {
          break;
        }
      }
    }
    return row.formatUnreadMembers(keyPrefix);
  }
}
