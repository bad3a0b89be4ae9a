package io.github.sparkrsd.runtime.data.vector;

import io.github.sparkrsd.runtime.common.error.Excerpt;
import io.github.sparkrsd.runtime.common.error.RsdException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses types in Spark DDL, where {@code int} has 32 bits. The inverse of Column.toDdl. */
public final class DdlParser {
  /** The maximum nesting depth of a type. */
  public static final int MAX_DEPTH = 100;

  private static final Pattern NESTED_TYPE =
      Pattern.compile("\\s*((struct|array|map)\\s*<|variant\\s*$)", Pattern.CASE_INSENSITIVE);
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_]+");
  private static final Pattern QUOTED_NAME = Pattern.compile("`((?:[^`]++|``)*+)`");
  private static final Pattern SIZE =
      Pattern.compile("\\(\\s*(\\d{1,9})\\s*(?:,\\s*(\\d{1,9})\\s*)?\\)");
  private static final Pattern NOT_NULL = Pattern.compile("(?i)not\\s+null\\b");
  private static final Pattern COMMENT =
      Pattern.compile("(?is)comment\\s*'((?:[^'\\\\]++|\\\\.)*+)'");

  private final String text;
  private int index;

  private DdlParser(String text) {
    this.text = text;
  }

  /** Whether {@code text} starts a struct, array or map type, or is {@code variant}. */
  public static boolean isNestedType(String text) {
    return NESTED_TYPE.matcher(text).lookingAt();
  }

  /** Parses a type such as {@code array<string>} to a column called {@code name}. */
  public static Column parseType(String name, String text) {
    DdlParser parser = new DdlParser(text);
    Column column = parser.readType(name, 0);
    parser.requireEnd();
    return column;
  }

  /** Parses a schema such as {@code id bigint, tags array<string>}. */
  public static List<Column> parseSchema(String text) {
    DdlParser parser = new DdlParser(text);
    List<Column> columns = parser.readFields(0);
    parser.requireEnd();
    return columns;
  }

  private List<Column> readFields(int depth) {
    List<Column> fields = new ArrayList<>();
    Set<String> names = new HashSet<>();
    do {
      String name = readName();
      if (!names.add(name)) {
        throw createError("the field '" + name + "' is declared twice");
      }
      consumeSymbol(':');
      Column field = readType(name, depth);
      // Any field can be absent from a response, so all are nullable, as in Spark's JSON source.
      consumePattern(NOT_NULL);
      Matcher comment = consumePattern(COMMENT);
      fields.add(
          comment == null
              ? field
              : field.withDescription(comment.group(1).replaceAll("\\\\(.)", "$1")));
    } while (consumeSymbol(','));
    return fields;
  }

  /** The parts of a dotted name are joined, whether it is a flat column's or a field's path. */
  private String readName() {
    StringJoiner name = new StringJoiner(".");
    do {
      Matcher quoted = consumePattern(QUOTED_NAME);
      name.add(quoted != null ? quoted.group(1).replace("``", "`") : readWord("a field name"));
    } while (consumeSymbol('.'));
    return name.toString();
  }

  private Column readType(String name, int depth) {
    if (depth > MAX_DEPTH) {
      throw createError("types are nested more than " + MAX_DEPTH + " levels deep");
    }
    String keyword = readWord("a type").toLowerCase(Locale.ROOT);
    return switch (keyword) {
      case "string" -> Column.of(name, ColumnType.STRING);
      case "varchar", "char" -> {
        consumePattern(SIZE);
        yield Column.of(name, ColumnType.STRING);
      }
      case "bigint", "long" -> Column.of(name, ColumnType.LONG);
      case "int", "integer" -> Column.of(name, ColumnType.LONG).withBitWidth(Integer.SIZE);
      case "smallint", "short" -> Column.of(name, ColumnType.LONG).withBitWidth(Short.SIZE);
      case "tinyint", "byte" -> Column.of(name, ColumnType.LONG).withBitWidth(Byte.SIZE);
      case "double" -> Column.of(name, ColumnType.DOUBLE);
      case "float", "real" -> Column.of(name, ColumnType.DOUBLE).withBitWidth(Float.SIZE);
      case "decimal", "dec", "numeric" -> readDecimal(name);
      case "boolean" -> Column.of(name, ColumnType.BOOLEAN);
      case "date" -> Column.of(name, ColumnType.DATE);
      case "timestamp", "timestamp_ltz", "datetime" -> Column.of(name, ColumnType.TIMESTAMP);
      case "binary" -> Column.of(name, ColumnType.BINARY);
      case "variant" -> Column.of(name, ColumnType.VARIANT);
      case "struct" -> readStruct(name, depth + 1);
      case "array" -> readArray(name, depth + 1);
      case "map" -> readMap(name, depth + 1);
      default -> throw createError("the type '" + keyword + "' is not supported");
    };
  }

  /** Without a size, the defaults of a flat column apply: Spark's would round off the fraction. */
  private Column readDecimal(String name) {
    Matcher size = consumePattern(SIZE);
    int precision = size == null ? Column.MAX_PRECISION : Integer.parseInt(size.group(1));
    int scale =
        size == null
            ? Column.DEFAULT_SCALE
            : size.group(2) == null ? 0 : Integer.parseInt(size.group(2));
    if (precision < 1 || precision > Column.MAX_PRECISION || scale > precision) {
      throw createError("a decimal needs a precision from 1 to 38, and a scale no larger than it");
    }
    return new Column(name, ColumnType.DECIMAL, precision, scale, null, "");
  }

  private Column readStruct(String name, int depth) {
    requireSymbol('<');
    if (consumeSymbol('>')) {
      return Column.ofStruct(name, List.of());
    }
    List<Column> fields = readFields(depth);
    requireSymbol('>');
    return Column.ofStruct(name, fields);
  }

  private Column readArray(String name, int depth) {
    requireSymbol('<');
    Column element = readType(name, depth);
    requireSymbol('>');
    return Column.ofArray(name, element);
  }

  private Column readMap(String name, int depth) {
    requireSymbol('<');
    if (readType(name, depth).type() != ColumnType.STRING) {
      throw createError("the key type of a map must be string");
    }
    requireSymbol(',');
    Column value = readType(name, depth);
    requireSymbol('>');
    return Column.ofMap(name, value);
  }

  private String readWord(String expected) {
    Matcher word = consumePattern(WORD);
    if (word == null) {
      throw createError("expected " + expected);
    }
    return word.group();
  }

  private @Nullable Matcher consumePattern(Pattern pattern) {
    skipWhitespace();
    Matcher matcher = pattern.matcher(text).region(index, text.length());
    if (!matcher.lookingAt()) {
      return null;
    }
    index = matcher.end();
    return matcher;
  }

  private boolean consumeSymbol(char symbol) {
    skipWhitespace();
    boolean isPresent = index < text.length() && text.charAt(index) == symbol;
    index += isPresent ? 1 : 0;
    return isPresent;
  }

  private void requireSymbol(char symbol) {
    if (!consumeSymbol(symbol)) {
      throw createError("expected '" + symbol + "'");
    }
  }

  private void requireEnd() {
    skipWhitespace();
    if (index < text.length()) {
      throw createError("unexpected '" + text.charAt(index) + "'");
    }
  }

  private void skipWhitespace() {
    while (index < text.length() && Character.isWhitespace(text.charAt(index))) {
      index++;
    }
  }

  private RsdException createError(String cause) {
    return RsdException.ofFatal(
        "Invalid DDL " + Excerpt.of(text) + " at character " + (index + 1) + ": " + cause + ".");
  }
}
