package io.github.sparkrsd.runtime.format;

import io.github.sparkrsd.runtime.common.config.Option;
import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.data.time.PreferredDates;
import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The options that say how a document becomes rows. A script may also set them for one call. */
public final class FormatOptions {
  /** How nested arrays become tables. */
  public enum DataModel {
    DOCUMENT,
    FLATTENED_DOCUMENTS,
    RELATIONAL,
    NESTED;

    /** Whether the elements of nested arrays become rows, and not values of a column. */
    public boolean expandsArrays() {
      return this == FLATTENED_DOCUMENTS || this == RELATIONAL;
    }
  }

  /** The layouts of JSON. */
  public enum JsonFormat {
    JSON,
    JSONP,
    JSON_ROWS,
    LDJSON
  }

  /** The layouts of XML. */
  public enum XmlFormat {
    XML,
    XML_TABLE
  }

  private static final char NO_QUOTE = '\uFFFF';

  public static final Option<String> FORMAT =
      Option.ofText(
          "Format",
          null,
          "`JSON`, `XML`, `CSV` or `odata`. For a table without a script, worked out from the data by default.");
  public static final Option<String> JSON_PATH =
      Option.ofText(
          "JSONPath", null, "Where the rows are, such as `$.data`. Join levels with `;`.");
  public static final Option<String> XPATH =
      Option.ofText("XPath", null, "Where the rows are, such as `/shop/order`.");

  public static final Option<PreferredDates> PREFERRED_DATE_FORMATS =
      new Option<>(
          "PreferredDateFormats",
          null,
          "Patterns for date columns without `other:dateformat`, separated by `;`. `UNIX` and `UNIXMILIS` are seconds and milliseconds since 1970.",
          false,
          PreferredDates::of);

  public static final Option<DataModel> DATA_MODEL =
      new Option<>(
          "DataModel",
          "Document",
          "`Document` keeps nested arrays as text, `Nested` gives structs, arrays and maps, `FlattenedDocuments` joins them to their parents, and `Relational` makes a table of each.",
          false,
          FormatOptions::parseDataModel);
  public static final Option<JsonFormat> JSON_FORMAT =
      Option.ofEnum(
          "JSONFormat",
          "JSON",
          JsonFormat.class,
          "`JSONRows` reads rows that are arrays of values. `LDJSON` and JSONP are recognised unasked.");
  public static final Option<XmlFormat> XML_FORMAT =
      Option.ofEnum(
          "XMLFormat",
          "XML",
          XmlFormat.class,
          "`XMLTable` reads cells that carry their own names.");
  public static final Option<Charset> CHARSET =
      new Option<>(
          "Charset",
          null,
          "The encoding of data without a byte order mark. By default what `Content-Type` or the XML declaration names, or else UTF-8.",
          false,
          FormatOptions::parseCharset);

  public static final Option<Boolean> INCLUDE_COLUMN_HEADERS =
      Option.ofBoolean(
          "IncludeColumnHeaders",
          "true",
          "Whether CSV has a header line. Without one the columns are `c1`, `c2` and so on.");
  public static final Option<Character> FMT =
      new Option<>(
          "FMT",
          null,
          "The CSV separator: `CsvDelimited`, `TabDelimited` or one character. By default whichever of comma, semicolon, tab and bar fits.",
          false,
          FormatOptions::parseSeparator);
  public static final Option<Character> QUOTE_CHARACTER =
      new Option<>(
          "QuoteCharacter",
          "\"",
          "What CSV values are quoted with, or `NONE`.",
          false,
          text -> text.strip().equalsIgnoreCase("none") ? NO_QUOTE : parseCharacter(text));
  public static final Option<String> QUOTE_ESCAPE_CHARACTER =
      Option.ofText(
          "QuoteEscapeCharacter",
          null,
          "Only the quote itself is accepted: a quote inside a CSV value is written twice.");
  public static final Option<String> ROW_DELIMITER =
      Option.ofText(
          "RowDelimiter", null, "Only a line end is accepted: a CSV row ends in CR, LF or both.");
  public static final Option<Integer> SKIP_TOP =
      Option.ofInteger("SkipTop", null, 0, "Lines to skip before a CSV header.");
  public static final Option<Boolean> SKIP_HEADER_COMMENTS =
      Option.ofBoolean(
          "SkipHeaderComments", "false", "Skips lines that start with `#` before a CSV header.");
  public static final Option<Boolean> IGNORE_BLANK_ROWS =
      Option.ofBoolean("IgnoreBlankRows", "true", "Skips CSV rows in which every value is empty.");
  public static final Option<Boolean> IGNORE_INCOMPLETE_ROWS =
      Option.ofBoolean(
          "IgnoreIncompleteRows",
          "false",
          "Skips CSV rows whose length differs from the header's, which otherwise fail the read.");
  public static final Option<Boolean> TRIM_SPACES =
      Option.ofBoolean(
          "TrimSpaces",
          "false",
          "Strips spaces around unquoted CSV values. Unless set, it is on for a header with a space after each separator.");
  public static final Option<Boolean> TRIM_QUOTED_VALUES =
      Option.ofBoolean("TrimQuotedValues", "false", "Strips spaces around quoted CSV values.");
  public static final Option<Boolean> PUSH_EMPTY_VALUES_AS_NULL =
      Option.ofBoolean("PushEmptyValuesAsNull", "false", "Reads an empty CSV string as null.");
  public static final Option<String> NULL_VALUES =
      Option.ofText("NullValues", null, "CSV values that mean null, separated by commas.");

  /** The options that row readers use. */
  public static final List<Option<?>> ALL =
      List.of(
          DATA_MODEL,
          JSON_FORMAT,
          XML_FORMAT,
          CHARSET,
          INCLUDE_COLUMN_HEADERS,
          FMT,
          QUOTE_CHARACTER,
          QUOTE_ESCAPE_CHARACTER,
          ROW_DELIMITER,
          SKIP_TOP,
          SKIP_HEADER_COMMENTS,
          IGNORE_BLANK_ROWS,
          IGNORE_INCOMPLETE_ROWS,
          TRIM_SPACES,
          TRIM_QUOTED_VALUES,
          PUSH_EMPTY_VALUES_AS_NULL,
          NULL_VALUES);

  private FormatOptions() {}

  /** Returns the option {@code Charset}, or null if it is not set. */
  public static @Nullable Charset getCharset(Settings settings) {
    return settings.findValue(CHARSET).orElse(null);
  }

  /** Rejects the settings that describe a CSV which would be misread. */
  public static void checkCsv(Settings settings) {
    String delimiter = settings.findValue(ROW_DELIMITER).orElse("").strip();
    if (!delimiter.matches("(?i)(\\\\r|cr)?(\\\\n|lf)?")) {
      throw createUnsupportedError(
          ROW_DELIMITER, delimiter, "a CSV row must end in CR, LF or both");
    }
    String quote = String.valueOf(settings.getValue(QUOTE_CHARACTER));
    String escape = settings.findValue(QUOTE_ESCAPE_CHARACTER).orElse(quote).strip();
    if (!escape.equals(quote) && !quote.equals(String.valueOf(NO_QUOTE))) {
      throw createUnsupportedError(
          QUOTE_ESCAPE_CHARACTER, escape, "a quote inside a CSV value must be written twice");
    }
  }

  private static RsdException createUnsupportedError(Option<?> option, String value, String rule) {
    return RsdException.ofFatal(
        "Option %s='%s' is not supported: %s. Read such a file with Spark's own CSV source."
            .formatted(option.name(), value, rule));
  }

  private static DataModel parseDataModel(String text) {
    return switch (Settings.normalizeName(text).replace("_", "").replaceFirst("s$", "")) {
      case "document" -> DataModel.DOCUMENT;
      case "flatteneddocument", "flattendocument" -> DataModel.FLATTENED_DOCUMENTS;
      case "nested" -> DataModel.NESTED;
      case "relational" -> DataModel.RELATIONAL;
      default ->
          throw new IllegalArgumentException(
              "expected Document, Nested, FlattenedDocuments or Relational.");
    };
  }

  private static Charset parseCharset(String text) {
    try {
      return Charset.forName(text.strip());
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("expected an encoding such as UTF-8 or windows-1252.", e);
    }
  }

  private static char parseSeparator(String text) {
    return switch (Settings.normalizeName(text)) {
      case "csvdelimited" -> ',';
      case "tabdelimited", "\\t" -> '\t';
      default -> parseCharacter(text.replaceFirst("(?i)^Delimited\\((.)\\)$", "$1"));
    };
  }

  private static char parseCharacter(String text) {
    if (!text.strip().matches("\\p{ASCII}")) {
      throw new IllegalArgumentException("expected one ASCII character.");
    }
    return text.strip().charAt(0);
  }
}
