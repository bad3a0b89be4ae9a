package io.github.sparkrsd.runtime.format.csv;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.format.FormatOptions;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The dialect of one CSV document, detected from its first bytes.
 *
 * @param firstLine the line of the header or, without one, of the first row
 * @param width the number of fields in the first line from there on that is not empty
 * @param padded whether a space follows each separator of that line
 */
record CsvDialect(char separator, long firstLine, int width, boolean padded) {
  static final int SAMPLE_BYTES = 1 << 16;

  /** Bounds the memory that a quote which is never closed can take. */
  private static final int MAX_VALUE_BYTES = 16 << 20;

  private static final Pattern EXCEL_HINT = Pattern.compile("(?i)\"?sep=(\\p{ASCII})\"?\\R");
  private static final Pattern NUMBER = Pattern.compile("[\\d\\s.,:/+-]+");
  private static final String SEPARATORS = ",;\t|";
  private static final int RECORDS_SAMPLED = 40;
  private static final int MAX_TITLE_LINES = 10;

  /** The score of a separator: the columns found in the header, then the rows of equal length. */
  private record Score(CsvDialect dialect, long columnsFound, long rowsAgreeing) {}

  /** Detects the dialect; {@code isColumn} identifies the expected headers. */
  static CsvDialect of(String start, Settings settings, Predicate<String> isColumn) {
    Matcher hint = EXCEL_HINT.matcher(start);
    boolean hinted = hint.lookingAt();
    long skipped = Math.max(hinted ? 1 : 0, settings.findValue(FormatOptions.SKIP_TOP).orElse(0));
    String separators =
        settings
            .findValue(FormatOptions.FMT)
            .map(String::valueOf)
            .orElse(hinted ? hint.group(1) : SEPARATORS);
    return separators
        .chars()
        .mapToObj(
            c ->
                scoreSeparator(
                    (char) c,
                    sampleRecords(start, (char) c, skipped, settings),
                    settings,
                    isColumn))
        .max(
            Comparator.comparingLong(Score::columnsFound)
                .thenComparingLong(Score::rowsAgreeing)
                .thenComparingInt(fit -> fit.dialect().width()))
        .orElseThrow()
        .dialect();
  }

  static CsvReader.CsvReaderBuilder createParser(char separator, Settings settings) {
    return CsvReader.builder()
        .fieldSeparator(separator)
        .quoteCharacter(settings.getValue(FormatOptions.QUOTE_CHARACTER))
        .trimWhitespacesAroundQuotes(settings.getValue(FormatOptions.TRIM_SPACES))
        .skipEmptyLines(settings.getValue(FormatOptions.IGNORE_BLANK_ROWS))
        .maxBufferSize(MAX_VALUE_BYTES)
        .allowExtraFields(true)
        .allowMissingFields(true);
  }

  private static List<CsvRecord> sampleRecords(
      String start, char separator, long skipped, Settings settings) {
    boolean comments = settings.getValue(FormatOptions.SKIP_HEADER_COMMENTS);
    List<CsvRecord> records = new ArrayList<>();
    CsvRecordHandler handler = CsvRecordHandler.of(limits -> limits.maxFields(SAMPLE_BYTES + 1));
    try {
      for (CsvRecord record :
          createParser(separator, settings).build(handler, new StringReader(start))) {
        boolean comment =
            comments
                && records.stream().allMatch(CsvDialect::isEmptyLine)
                && record.getField(0).startsWith("#");
        if (comment) {
          records.clear();
        }
        boolean blank =
            countNonBlankFields(record) == 0 && !(records.isEmpty() && keepsBlankRows(settings));
        if (record.getStartingLineNumber() > skipped && !comment && !blank) {
          records.add(record);
        }
        if (records.size() == RECORDS_SAMPLED) {
          break;
        }
      }
    } catch (CsvParseException e) {
      // A wrong separator often causes a quote error; it is scored on the earlier records.
    }
    return records;
  }

  private static boolean keepsBlankRows(Settings settings) {
    return !settings.getValue(FormatOptions.IGNORE_BLANK_ROWS)
        && !settings.getValue(FormatOptions.INCLUDE_COLUMN_HEADERS);
  }

  private static Score scoreSeparator(
      char separator, List<CsvRecord> records, Settings settings, Predicate<String> isColumn) {
    if (records.isEmpty()) {
      long skipped = settings.findValue(FormatOptions.SKIP_TOP).orElse(0);
      return new Score(new CsvDialect(separator, skipped + 1, 1, false), 0, -1);
    }
    int first = 0;
    long columnsFound = 0;
    if (settings.getValue(FormatOptions.INCLUDE_COLUMN_HEADERS)) {
      first =
          settings.hasValue(FormatOptions.SKIP_TOP)
              ? 0
              : skipGroupHeaders(records, skipTitleLines(records));
      int candidates = settings.hasValue(FormatOptions.SKIP_TOP) ? 1 : MAX_TITLE_LINES;
      for (int i = 0; i < Math.min(candidates, records.size()); i++) {
        long found =
            records.get(i).getFields().stream().map(String::strip).filter(isColumn).count();
        first = found > columnsFound ? i : first;
        columnsFound = Math.max(found, columnsFound);
      }
    }
    CsvRecord line =
        records.stream()
            .skip(first)
            .filter(r -> !isEmptyLine(r))
            .findFirst()
            .orElse(records.get(first));
    int width = line.getFieldCount();
    long agreeing = records.stream().filter(r -> width > 1 && r.getFieldCount() == width).count();
    boolean padded =
        width > 1
            && line.getField(1).startsWith(" ")
            && line.getFields().stream()
                .skip(1)
                .allMatch(name -> name.startsWith(" ") || name.isEmpty());
    CsvDialect dialect =
        new CsvDialect(separator, records.get(first).getStartingLineNumber(), width, padded);
    return new Score(dialect, columnsFound, agreeing);
  }

  /** Title lines fill only their first cell, and a line of several names follows them. */
  private static int skipTitleLines(List<CsvRecord> records) {
    for (int i = 0; i < Math.min(MAX_TITLE_LINES, records.size()); i++) {
      CsvRecord record = records.get(i);
      if (countNonBlankFields(record) > 1 || record.getField(0).isBlank()) {
        int width = record.getFieldCount();
        boolean names = record.getFields().stream().noneMatch(NUMBER.asMatchPredicate());
        boolean followed =
            records.stream().skip(i).allMatch(r -> r.getFieldCount() > 1 || width == 1);
        return names && followed ? i : 0;
      }
    }
    return 0;
  }

  /**
   * A group header names several columns and leaves the cells after each name blank. The line below
   * is the header if it names every column, including one that holds only numbers.
   */
  private static int skipGroupHeaders(List<CsvRecord> records, int first) {
    if (first + 2 >= records.size()) {
      return first;
    }
    List<String> groups = records.get(first).getFields();
    List<String> names = records.get(first + 1).getFields();
    List<CsvRecord> rows = records.subList(first + 2, records.size());
    boolean isGroupHeader =
        groups.size() == names.size()
            && groups.stream().filter(String::isBlank).count() >= Math.max(2, groups.size() / 3)
            && names.stream().noneMatch(name -> name.isBlank() || NUMBER.matcher(name).matches())
            && IntStream.range(0, names.size()).anyMatch(column -> isNumeric(rows, column));
    return isGroupHeader ? first + 1 : first;
  }

  private static boolean isNumeric(List<CsvRecord> rows, int column) {
    return rows.stream()
        .allMatch(
            row -> column < row.getFieldCount() && NUMBER.matcher(row.getField(column)).matches());
  }

  private static boolean isEmptyLine(CsvRecord record) {
    return record.getFieldCount() == 1 && record.getField(0).isEmpty();
  }

  private static long countNonBlankFields(CsvRecord record) {
    return record.getFields().stream().filter(field -> !field.isBlank()).count();
  }
}
