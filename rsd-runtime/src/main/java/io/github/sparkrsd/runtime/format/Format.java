package io.github.sparkrsd.runtime.format;

import io.github.sparkrsd.runtime.common.io.Body;
import io.github.sparkrsd.runtime.common.io.TextDecoder;
import io.github.sparkrsd.runtime.format.path.PathDialect;
import java.io.IOException;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The formats that hold rows. */
public enum Format {
  JSON,
  XML,
  CSV;

  private static final int START_BYTES = 1024;
  public static final Pattern JSONP_CALLBACK =
      Pattern.compile("(/\\*\\*/)?\\s*(typeof [\\w$.]+ ===? 'function' && )?[\\w$.]+\\s*\\(");
  private static final Pattern JSON_START =
      Pattern.compile("[{\\[]|(" + JSONP_CALLBACK.pattern() + ")\\s*[{\\[]");

  /** Ignores case. */
  public static Optional<Format> findByName(String name) {
    return Stream.of(values())
        .filter(format -> format.name().equalsIgnoreCase(name.strip()))
        .findFirst();
  }

  public PathDialect toPathDialect() {
    return switch (this) {
      case JSON -> PathDialect.JSON;
      case XML -> PathDialect.XML;
      case CSV -> PathDialect.CSV;
    };
  }

  /** Detects the format from the first characters of the body. */
  public static Format of(Body body) {
    String start = readPrefix(body);
    if (start.isEmpty() || JSON_START.matcher(start).lookingAt()) {
      return JSON;
    }
    return start.startsWith("<") ? XML : CSV;
  }

  /** The first characters, without the NUL bytes of UTF-16 that only {@code Charset} names. */
  public static String readPrefix(Body body) {
    try {
      return TextDecoder.readPrefix(body, null, START_BYTES).replace("\0", "").strip();
    } catch (IOException e) {
      throw ParseErrors.createIoError(e);
    }
  }

  public static boolean isHtml(Body body) {
    return readPrefix(body).matches("(?is)(<!doctype html|<html).*");
  }
}
