package io.github.sparkrsd.runtime.format.reader;

import io.github.sparkrsd.runtime.common.io.Body;
import java.util.List;

/** A reader of JSONRows or XMLTable, whose column names are values in the document. */
public interface DynamicColumnReader extends RowReader {
  /** The column names that the body has. */
  List<String> readColumnNames(Body body);
}
