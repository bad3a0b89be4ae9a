package io.github.sparkrsd.runtime.language.formatter;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;

/** Escapes text as a single value in a URL, a JSON string or XML. */
public enum Escaper {
  URL,
  JSON,
  XML;

  public String escapeText(String text) {
    return switch (this) {
      case URL ->
          URLEncoder.encode(text, StandardCharsets.UTF_8)
              .replace("+", "%20")
              .replace("*", "%2A")
              .replace("%7E", "~");
      case JSON -> String.valueOf(JsonStringEncoder.getInstance().quoteAsString(text));
      case XML ->
          text.replace("&", "&amp;")
              .replace("<", "&lt;")
              .replace(">", "&gt;")
              .replace("\"", "&quot;")
              .replace("'", "&#39;")
              // An XML parser converts a literal carriage return to a line feed.
              .replace("\r", "&#13;");
    };
  }
}
