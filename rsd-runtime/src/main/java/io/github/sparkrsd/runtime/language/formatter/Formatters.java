package io.github.sparkrsd.runtime.language.formatter;

import io.github.sparkrsd.runtime.common.error.Excerpt;
import io.github.sparkrsd.runtime.common.error.NameSuggester;
import io.github.sparkrsd.runtime.common.error.RsdException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds formatters by name. */
public final class Formatters {
  static final List<FormatterCategory> CATEGORIES =
      List.of(
          LogicFormatters.CATEGORY,
          SearchFormatters.CATEGORY,
          TextFormatters.CATEGORY,
          LayoutFormatters.CATEGORY,
          ArrayFormatters.CATEGORY,
          EncodingFormatters.CATEGORY,
          MathFormatters.CATEGORY,
          NumberFormatters.CATEGORY,
          DateFormatters.CATEGORY,
          RecordFormatters.CATEGORY);

  static final List<String> SERVER_PRODUCT_NAMES = List.of("vault", "urlresolve");
  static final List<String> FILE_SYSTEM_NAMES =
      List.of(
          ("directory direxists filectime fileexists fileext filemtime filename filesize fullpath"
                  + " getcwd getdirname getfilectime getfileext getfilemtime getfilename"
                  + " getfilesize getfullpath getrootpath ischild pathcombine rootpath tofilename")
              .split(" "));

  private static final Map<String, Formatter> BY_NAME =
      CATEGORIES.stream()
          .flatMap(category -> category.formatters().stream())
          .flatMap(
              formatter -> formatter.getNames().stream().map(name -> Map.entry(name, formatter)))
          .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

  private Formatters() {}

  /**
   * Case-insensitive. The error suggests a similar name, or says why {@code name} is unsupported.
   */
  public static Formatter getFormatter(String name) {
    String key = name.toLowerCase(Locale.ROOT);
    Formatter formatter = BY_NAME.get(key);
    if (formatter != null) {
      return formatter;
    }
    String quoted = Excerpt.of(name);
    if (SERVER_PRODUCT_NAMES.contains(key)) {
      throw RsdException.ofFatal(
          "The formatter "
              + quoted
              + " is specific to CData's server products and is not supported. Pass the value as an option"
              + " and read it as [_connection.Name].");
    } else if (FILE_SYSTEM_NAMES.contains(key)) {
      throw RsdException.ofFatal(
          "The formatter "
              + quoted
              + " accesses the file system and is not supported, because a script runs on many executors."
              + " To split a path, use split or rsplit.");
    }
    throw RsdException.ofFatal(
        "Unknown formatter " + quoted + "." + NameSuggester.formatHint(name, BY_NAME.keySet()));
  }

  /** Whether {@code formatter} reads the current DOM or CSV record. */
  public static boolean readsRecord(Formatter formatter) {
    return RecordFormatters.CATEGORY.formatters().contains(formatter);
  }

  /** Every name and alias. */
  public static Set<String> getNames() {
    return BY_NAME.keySet();
  }
}
