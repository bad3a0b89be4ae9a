package io.github.sparkrsd.runtime.format.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import io.github.sparkrsd.runtime.format.scan.Utf8Buffer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;

/** Writes JSON text without white space. */
final class CompactJsonWriter {
  private static final JsonFactory FACTORY =
      JsonFactory.builder().enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8).build();

  private CompactJsonWriter() {}

  /** Consumes the parser's current value. Numbers keep their digits. */
  static byte[] copyValue(JsonCursor parser) throws IOException {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    try (JsonGenerator out = FACTORY.createGenerator(text)) {
      for (JsonToken token = parser.currentToken(); ; token = parser.nextToken()) {
        if (token.isNumeric()) {
          out.writeNumber(parser.getText());
        } else if (token == JsonToken.VALUE_STRING) {
          Utf8Buffer string = parser.readString();
          out.writeUTF8String(string.getBytes(), 0, string.getLength());
        } else if (token == JsonToken.FIELD_NAME) {
          out.writeFieldName(replaceUnpairedSurrogates(parser.currentName()));
        } else {
          out.copyCurrentEvent(parser);
        }
        if (out.getOutputContext().inRoot()) {
          break;
        }
      }
    }
    return text.toByteArray();
  }

  /** The generator would combine an unpaired surrogate with the character after it. */
  private static String replaceUnpairedSurrogates(String key) {
    for (int i = 0; i < key.length(); i++) {
      if (Character.isSurrogate(key.charAt(i))) {
        return new String(key.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8);
      }
    }
    return key;
  }
}
