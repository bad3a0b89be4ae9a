package io.github.sparkrsd.runtime.format.csv;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.RecordType;
import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.common.io.EncodingException;
import io.github.sparkrsd.runtime.data.vector.TextColumn;
import io.github.sparkrsd.runtime.format.FormatOptions;
import io.github.sparkrsd.runtime.format.scan.Utf8;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Receives the parser's fields, and holds the selected values of one checked record at a time. */
final class CsvRecordHandler extends AbstractBaseCsvCallbackHandler<CsvRecordHandler> {
  /** A sentinel line after the data. An unclosed quote makes it part of a quoted field. */
  static final String END_MARK = "\u00ff\u00fe\u00ff\u00fe";

  private final CsvInput input;
  private final long firstLine;
  private final int firstWidth;
  private final boolean trimsUnquoted;
  private final boolean trimsQuoted;
  private final boolean keepsBlank;
  private final boolean skipsIncompleteRows;
  private final Set<String> nullValues = new HashSet<>();
  private final List<String> header = new ArrayList<>();
  private boolean[] selected = {};
  private byte[][] sources = {};
  private int[] starts = {};
  private int[] lengths = {};
  private boolean expectsHeader;
  private boolean started;
  private int minFieldCount;
  private int lastFilled;
  private boolean ended;

  CsvRecordHandler(CsvInput input, CsvDialect dialect, Settings settings) {
    this.input = input;
    this.firstLine = dialect.firstLine();
    this.firstWidth = dialect.width();
    expectsHeader = settings.getValue(FormatOptions.INCLUDE_COLUMN_HEADERS);
    trimsUnquoted = settings.getValue(FormatOptions.TRIM_SPACES);
    trimsQuoted = settings.getValue(FormatOptions.TRIM_QUOTED_VALUES);
    keepsBlank = !settings.getValue(FormatOptions.IGNORE_BLANK_ROWS);
    skipsIncompleteRows = settings.getValue(FormatOptions.IGNORE_INCOMPLETE_ROWS);
    settings
        .findValue(FormatOptions.NULL_VALUES)
        .ifPresent(
            list -> Stream.of(list.split(",", -1)).map(String::strip).forEach(nullValues::add));
    if (settings.getValue(FormatOptions.PUSH_EMPTY_VALUES_AS_NULL)) {
      nullValues.add("");
    }
  }

  /** The columns' names, all different. Known from the first record on. */
  List<String> getHeader() {
    return header;
  }

  /** The columns up to the last that has a name or, in this record, a value. */
  int getColumnCount() {
    return Math.max(minFieldCount, lastFilled + 1);
  }

  /** Whether the current record is the header. */
  boolean isHeader() {
    return expectsHeader;
  }

  long getLineNumber() {
    return getStartingLineNumber();
  }

  void skipColumn(int column) {
    selected[column] = false;
  }

  byte[] getBytes(int column) {
    return sources[column];
  }

  int getStart(int column) {
    return starts[column];
  }

  /** The text of a column whose length is not negative. */
  String getValue(int column) {
    return new String(sources[column], starts[column], lengths[column], StandardCharsets.UTF_8);
  }

  /** As {@link TextColumn#getLength}. */
  int getLength(int column) {
    if (getRecordType() == RecordType.EMPTY) {
      return TextColumn.NULL;
    }
    return column < getFieldCount() ? lengths[column] : TextColumn.MISSING;
  }

  @Override
  protected void handleBegin(long line) {
    expectsHeader &= !started;
    lastFilled = -1;
  }

  @Override
  protected void handleField(int column, char[] chars, int offset, int length, boolean quoted) {
    if (endsWithMark(chars, offset, length)) {
      ended = true;
      if (quoted) {
        throw RsdException.ofScript(
            "The CSV has a quote that is never closed, in the row that starts at line "
                + getLineNumber()
                + ".");
      }
      return;
    }
    int start = offset;
    int end = offset + length;
    while (start < end && chars[start] <= ' ') {
      start++;
    }
    while (start < end && chars[end - 1] <= ' ') {
      end--;
    }
    lastFilled = start < end ? column : lastFilled;
    if (!started && column >= selected.length) {
      growColumns(column * 2 + 8);
    }
    if (column < selected.length && selected[column]) {
      boolean trims = (quoted ? trimsQuoted : trimsUnquoted) || expectsHeader;
      int found = input.findInChunk(chars, offset, length, quoted);
      boolean inChunk = found != CsvInput.NOT_IN_CHUNK;
      sources[column] = inChunk ? input.getChunk() : copyField(chars, offset, length);
      starts[column] = (inChunk ? found : 0) + (trims ? start - offset : 0);
      lengths[column] = trims ? end - start : length;
      if (!nullValues.isEmpty() && !expectsHeader && nullValues.contains(getValue(column))) {
        lengths[column] = TextColumn.NULL;
      }
    }
  }

  @Override
  protected @Nullable CsvRecordHandler buildRecord() {
    boolean blank = lastFilled < 0 && (!keepsBlank || expectsHeader);
    if (ended || blank || getLineNumber() < firstLine) {
      ended = false;
      return null;
    }
    if (!started) {
      started = true;
      nameColumns();
    }
    if (lastFilled < 0 || (getFieldCount() >= minFieldCount && lastFilled < header.size())) {
      return this;
    }
    if (skipsIncompleteRows) {
      return null;
    }
    throw RsdException.ofScript(
        "Line %d of the CSV has %d values, where line %d has %d. Quote values that hold the separator; SkipTop skips lines above the header."
            .formatted(getLineNumber(), getFieldCount(), firstLine, header.size()));
  }

  private byte[] copyField(char[] chars, int offset, int length) {
    byte[] bytes = new String(chars, offset, length).getBytes(StandardCharsets.ISO_8859_1);
    if (!Utf8.isValid(bytes, 0, length) && getLineNumber() >= firstLine) {
      throw RsdException.ofScript(
          "Line "
              + getLineNumber()
              + " of the CSV is not valid UTF-8. "
              + EncodingException.ADVICE);
    }
    return bytes;
  }

  private static boolean endsWithMark(char[] chars, int offset, int length) {
    int size = END_MARK.length();
    // The last char goes first, because the CPU cannot predict a test for short lengths.
    return length > 0
        && chars[offset + length - 1] == END_MARK.charAt(size - 1)
        && length >= size
        && new String(chars, offset + length - size, size).equals(END_MARK);
  }

  private void growColumns(int columns) {
    selected = new boolean[columns];
    Arrays.fill(selected, true);
    sources = Arrays.copyOf(sources, columns);
    starts = Arrays.copyOf(starts, columns);
    lengths = Arrays.copyOf(lengths, columns);
  }

  private void nameColumns() {
    int columnCount = getRecordType() == RecordType.EMPTY ? firstWidth : getFieldCount();
    if (columnCount > selected.length) {
      growColumns(columnCount);
    }
    minFieldCount = expectsHeader ? lastFilled + 1 : columnCount;
    Set<String> taken = new HashSet<>();
    Map<String, Integer> duplicateCounts = new HashMap<>();
    for (int column = 0; column < columnCount; column++) {
      String written = expectsHeader && lengths[column] > 0 ? getValue(column) : "c" + (column + 1);
      String name = written;
      while (!taken.add(name)) {
        name = written + "_" + (duplicateCounts.merge(written, 1, Integer::sum) + 1);
      }
      header.add(name);
    }
  }
}
