package io.github.sparkrsd.runtime.language.formatter;

import java.util.List;

/** A group of related formatters, and a section of their reference page. */
record FormatterCategory(String title, String introduction, List<Formatter> formatters) {
  FormatterCategory(String title, String introduction, Formatter... formatters) {
    this(title, introduction, List.of(formatters));
  }
}
