package io.github.sparkrsd.runtime.common.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sparkrsd.runtime.common.error.Excerpt;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.commons.io.input.ReaderInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Decodes every response and file. The charset is the first that exists of: the byte order mark,
 * the option {@code Charset} ({@code charsetOption} below), {@link Body#getDeclaredCharset}, the
 * XML declaration, UTF-8. Invalid bytes throw {@link EncodingException}.
 */
public final class TextDecoder {
  /** The number of leading bytes that are searched for an XML declaration. */
  public static final int PREFIX_BYTES = 512;

  /** Matches an XML declaration up to its encoding: group 1 is the attribute, group 2 its value. */
  public static final Pattern XML_ENCODING =
      Pattern.compile("\\s*<\\?xml\\s[^>]*?(encoding\\s*=\\s*[\"']([^\"'>]*)[\"'])");

  // UTF-32LE precedes UTF-16LE, whose mark is a prefix of its own.
  private static final List<ByteOrderMark> BYTE_ORDER_MARKS =
      List.of(
          ByteOrderMark.UTF_8,
          ByteOrderMark.UTF_32LE,
          ByteOrderMark.UTF_32BE,
          ByteOrderMark.UTF_16LE,
          ByteOrderMark.UTF_16BE);

  private record Encoding(Charset charset, int bomLength) {
    static final Encoding DEFAULT = new Encoding(UTF_8, 0);
  }

  private TextDecoder() {}

  /**
   * Returns the body as UTF-8 without a byte order mark. UTF-8 input is neither copied nor
   * validated: the parsers validate the bytes that they read. The caller still closes {@code body}.
   */
  public static Body toUtf8(Body body, @Nullable Charset charsetOption) {
    if (body.isDecoded()) {
      return body;
    }
    byte[] bytes = body.getBytesIfInMemory();
    try {
      if (bytes != null && resolveEncoding(body, charsetOption, bytes).equals(Encoding.DEFAULT)) {
        return new MemoryBody(bytes, null, true);
      }
    } catch (EncodingException e) {
      throw e.toRsdException();
    }
    return new Utf8Body(body, charsetOption);
  }

  /** Returns the whole text, or null if the body is longer than {@code maxBytes}. */
  public static @Nullable String readText(Body body, @Nullable Charset charsetOption, int maxBytes)
      throws IOException {
    if (body.getSize() > maxBytes) {
      return null;
    }
    byte[] bytes = readBytes(body, maxBytes + 1);
    return bytes.length > maxBytes ? null : decodeBytes(body, charsetOption, bytes);
  }

  /**
   * Decodes the first {@code maxBytes} bytes, for a message or a pattern: invalid bytes become
   * U+FFFD and an unsupported charset is read as UTF-8.
   */
  public static String readPrefix(Body body, @Nullable Charset charsetOption, int maxBytes)
      throws IOException {
    byte[] bytes = readBytes(body, maxBytes);
    Encoding encoding;
    try {
      encoding = resolveEncoding(body, charsetOption, bytes);
    } catch (EncodingException e) {
      encoding = Encoding.DEFAULT;
    }
    int start = encoding.bomLength();
    return new String(bytes, start, bytes.length - start, encoding.charset());
  }

  private static byte[] readBytes(Body body, int maxBytes) throws IOException {
    byte[] bytes = body.getBytesIfInMemory();
    if (bytes != null && bytes.length <= maxBytes) {
      return bytes;
    }
    try (InputStream in = body.openStream()) {
      return in.readNBytes(maxBytes);
    }
  }

  private static String decodeBytes(Body body, @Nullable Charset charsetOption, byte[] bytes)
      throws EncodingException {
    Encoding encoding = resolveEncoding(body, charsetOption, bytes);
    ByteBuffer input = ByteBuffer.wrap(bytes).position(encoding.bomLength());
    try {
      return encoding.charset().newDecoder().decode(input).toString();
    } catch (CharacterCodingException e) {
      String validText = new String(bytes, 0, input.position(), encoding.charset());
      long line = (validText + ".").lines().count();
      throw new EncodingException("Line " + line + " is not valid " + encoding.charset());
    }
  }

  private static Encoding resolveEncoding(Body body, @Nullable Charset charsetOption, byte[] prefix)
      throws EncodingException {
    if (body.isDecoded()) {
      return Encoding.DEFAULT;
    }
    for (ByteOrderMark mark : BYTE_ORDER_MARKS) {
      if (startsWith(prefix, mark)) {
        return new Encoding(Charset.forName(mark.getCharsetName()), mark.length());
      }
    }
    if (charsetOption != null) {
      return new Encoding(charsetOption, 0);
    }
    String declared = body.getDeclaredCharset();
    return new Encoding(
        declared != null ? parseCharset(declared, "Content-Type") : readXmlCharset(prefix), 0);
  }

  private static boolean startsWith(byte[] bytes, ByteOrderMark mark) {
    for (int i = 0; i < mark.length(); i++) {
      if (i == bytes.length || bytes[i] != (byte) mark.get(i)) {
        return false;
      }
    }
    return true;
  }

  /** Returns the charset of the XML declaration, or UTF-8 if there is none. */
  private static Charset readXmlCharset(byte[] prefix) throws EncodingException {
    if (prefix.length == 0 || (prefix[0] != '<' && prefix[0] > ' ')) {
      return UTF_8;
    }
    String start = new String(prefix, 0, Math.min(prefix.length, PREFIX_BYTES), ISO_8859_1);
    // The declaration itself in UTF-16: XML 1.0, appendix F.
    if (start.startsWith("<\0?\0") || start.startsWith("\0<\0?")) {
      return prefix[0] == 0 ? UTF_16BE : UTF_16LE;
    }
    Matcher declaration = XML_ENCODING.matcher(start);
    if (!declaration.lookingAt()) {
      return UTF_8;
    }
    Charset charset = parseCharset(declaration.group(2), "The XML declaration");
    if (!new String(prefix, 0, declaration.end(), charset).equals(declaration.group())) {
      throw new EncodingException(
          "The XML declaration names " + charset + " but is not encoded in it");
    }
    return charset;
  }

  private static Charset parseCharset(String name, String source) throws EncodingException {
    try {
      return Charset.forName(name);
    } catch (IllegalArgumentException e) {
      throw new EncodingException(source + " names the unsupported charset " + Excerpt.of(name));
    }
  }

  /** Transcodes while it is read. */
  private record Utf8Body(Body source, @Nullable Charset charsetOption) implements Body {
    @Override
    public InputStream openStream() throws IOException {
      PushbackInputStream in = new PushbackInputStream(source.openStream(), PREFIX_BYTES);
      try {
        byte[] prefix = in.readNBytes(PREFIX_BYTES);
        Encoding encoding = resolveEncoding(source, charsetOption, prefix);
        in.unread(prefix, encoding.bomLength(), prefix.length - encoding.bomLength());
        return encoding.charset().equals(UTF_8) ? in : transcodeToUtf8(in, encoding.charset());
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
  }

  private static InputStream transcodeToUtf8(InputStream source, Charset charset)
      throws IOException {
    return new ProxyInputStream(
        ReaderInputStream.builder()
            .setReader(new InputStreamReader(source, charset.newDecoder()))
            .setCharset(UTF_8)
            .get()) {
      @Override
      protected void handleIOException(IOException e) throws IOException {
        throw e instanceof CharacterCodingException
            ? new EncodingException("The data is not valid " + charset)
            : e;
      }
    };
  }
}
