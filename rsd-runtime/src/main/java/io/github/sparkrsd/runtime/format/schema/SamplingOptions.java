package io.github.sparkrsd.runtime.format.schema;

import org.jspecify.annotations.Nullable;

/**
 * The limits for schema inference.
 *
 * @param maxElements the maximum number of elements sampled per array
 * @param maxBytes the byte offset at which sampling stops
 * @param scalarVisitor receives the sampled scalars, if not null
 */
public record SamplingOptions(
    long maxElements, long maxBytes, @Nullable ScalarVisitor scalarVisitor) {
  /** Receives each scalar that is not null. */
  public interface ScalarVisitor {
    /** With {@code typed}, whether the document marks it as a number or boolean. */
    void visitScalar(SchemaNode node, String text, boolean typed);
  }

  /** Sufficient to locate rows and fields. */
  public static final SamplingOptions DEFAULT = new SamplingOptions(100, 16 << 20, null);

  /** Records a scalar of XML or CSV, where all is text. */
  public void recordScalar(SchemaNode node, String text) {
    node.recordScalar();
    if (scalarVisitor != null) {
      scalarVisitor.visitScalar(node, text, false);
    }
  }
}
