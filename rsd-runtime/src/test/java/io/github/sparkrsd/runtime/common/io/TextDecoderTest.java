package io.github.sparkrsd.runtime.common.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import org.apache.commons.lang3.SerializationUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextDecoderTest {
  @ParameterizedTest
  @CsvSource({
    // actual encoding, byte order mark, option, Content-Type, XML declaration
    "UTF-8, true, ISO-8859-1, ISO-8859-1, ISO-8859-1",
    "UTF-16LE, true, UTF-8, unknown, UTF-8",
    "UTF-16BE, true, , , ",
    "UTF-32LE, true, , , ",
    "UTF-8, false, UTF-8, ISO-8859-1, UTF-16",
    "windows-1252, false, windows-1252, unknown, UTF-8",
    "ISO-8859-1, false, , latin1, UTF-8",
    "UTF-8, false, , utf-8, ISO-8859-1",
    "ISO-8859-1, false, , , ISO-8859-1",
    "UTF-16LE, false, , , UTF-16",
    "UTF-8, false, , , "
  })
  void appliesCharsetPrecedence(
      Charset actual, boolean hasBom, Charset option, String contentType, String declaration)
      throws IOException {
    String text =
        (declaration == null ? "" : "<?xml version='1.0' encoding='" + declaration + "'?>")
            + "<r>Zoë</r>";
    Body body =
        SerializationUtils.clone(
            (MemoryBody) Body.of(((hasBom ? "\uFEFF" : "") + text).getBytes(actual), contentType));

    assertThat(TextDecoder.readText(body, option, 1000)).isEqualTo(text);
    assertThat(TextDecoder.readPrefix(body, option, 1000)).isEqualTo(text);
    Body utf8 = TextDecoder.toUtf8(body, option);
    assertThat(readUtf8(TextDecoder.toUtf8(utf8, ISO_8859_1))).isEqualTo(text);
    assertThat(Dom.parseDocument("r.xml", utf8).getTextContent()).isEqualTo("Zoë");
  }

  @Test
  void doesNotCopyUtf8() {
    byte[] bytes = "{\"a\":\"é\"}".getBytes(UTF_8);
    assertThat(TextDecoder.toUtf8(Body.of(bytes, "utf-8"), null).getBytesIfInMemory())
        .isSameAs(bytes);
  }

  @Test
  void doesNotDecodeTextAgain() throws IOException {
    String text = "<?xml version='1.0' encoding='UTF-16'?><r>é</r>";
    assertThat(readUtf8(TextDecoder.toUtf8(Body.ofText(text), ISO_8859_1))).isEqualTo(text);
    assertThat(TextDecoder.readText(Body.ofText(text), ISO_8859_1, 100)).isEqualTo(text);
  }

  @Test
  void rejectsInvalidBytes() throws IOException {
    byte[] bytes = "a\r\nb\né".getBytes(ISO_8859_1);
    assertThatThrownBy(() -> TextDecoder.readText(Body.of(bytes), null, 100))
        .hasMessage("Line 3 is not valid UTF-8.");
    assertThatThrownBy(() -> readUtf8(TextDecoder.toUtf8(Body.of(bytes, "us-ascii"), null)))
        .hasMessage("The data is not valid US-ASCII.");
    assertThat(TextDecoder.readPrefix(Body.of(bytes, "unknown"), null, 4)).isEqualTo("a\r\nb");
  }

  @Test
  void rejectsUnusableDeclarations() {
    assertThatThrownBy(() -> TextDecoder.toUtf8(Body.of(new byte[] {'a'}, "utf8mb4"), null))
        .hasMessageContainingAll("Content-Type", "utf8mb4", "option Charset");
    byte[] xml = "<?xml version='1.0' encoding='utf-16'?><r/>".getBytes(UTF_8);
    assertThatThrownBy(() -> TextDecoder.toUtf8(Body.of(xml), null))
        .hasMessageContainingAll("XML declaration names UTF-16", "option Charset");
  }

  @Test
  void returnsNullAboveMaxBytes() throws IOException {
    assertThat(TextDecoder.readText(Body.ofText("abc"), null, 3)).isEqualTo("abc");
    assertThat(TextDecoder.readText(Body.ofText("abc"), null, 2)).isNull();
  }

  private static String readUtf8(Body body) throws IOException {
    try (InputStream in = body.openStream()) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}
