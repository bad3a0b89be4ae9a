package io.github.sparkrsd.runtime.format.xml;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.github.sparkrsd.runtime.common.io.Body;
import io.github.sparkrsd.runtime.common.io.TextDecoder;
import io.github.sparkrsd.runtime.format.scan.Utf8;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.Arrays;
import java.util.regex.Matcher;

/**
 * XML that is already UTF-8, without the blank lines that some servers print before the declaration
 * and without a declared encoding that would make the parser decode it again.
 */
record TrimmedBody(Body source) implements Body {
  static Body of(Body utf8) {
    byte[] bytes = utf8.getBytesIfInMemory();
    boolean unchanged =
        bytes != null
            && (bytes.length == 0 || !Utf8.isSpace(bytes[0]))
            && !eraseEncoding(Arrays.copyOf(bytes, TextDecoder.PREFIX_BYTES));
    return unchanged ? utf8 : new TrimmedBody(utf8);
  }

  @Override
  public InputStream openStream() throws IOException {
    PushbackInputStream in = new PushbackInputStream(source.openStream(), TextDecoder.PREFIX_BYTES);
    try {
      int first = in.read();
      while (Utf8.isSpace(first)) {
        first = in.read();
      }
      if (first >= 0) {
        in.unread(first);
      }
      byte[] prefix = in.readNBytes(TextDecoder.PREFIX_BYTES);
      eraseEncoding(prefix);
      in.unread(prefix);
      return in;
    } catch (IOException | RuntimeException e) {
      in.close();
      throw e;
    }
  }

  @Override
  public long getSize() {
    return -1;
  }

  @Override
  public boolean isDecoded() {
    return true;
  }

  /** Overwrites a declared encoding other than UTF-8 with spaces; false if there is none. */
  private static boolean eraseEncoding(byte[] prefix) {
    Matcher declaration = TextDecoder.XML_ENCODING.matcher(new String(prefix, ISO_8859_1));
    if (!declaration.lookingAt() || declaration.group(2).equalsIgnoreCase("UTF-8")) {
      return false;
    }
    Arrays.fill(prefix, declaration.start(1), declaration.end(1), (byte) ' ');
    return true;
  }
}
