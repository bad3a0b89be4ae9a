package io.github.sparkrsd.runtime.schema.discovery;

import io.github.sparkrsd.runtime.common.io.Body;
import java.util.List;

/** Reads every page of a table, for {@code RowScanDepth=0}. */
public interface PageReader {
  /** Runs the script {@code rsd} and returns its responses in order. The caller closes them. */
  List<Body> readPages(String rsd);
}
