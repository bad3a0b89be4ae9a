package io.github.sparkrsd.runtime.format.json;

import com.fasterxml.jackson.core.JsonToken;
import io.github.sparkrsd.runtime.format.rescue.SourceNode;
import java.io.IOException;

/** Parses JSON text to a tree of {@link SourceNode}. */
final class JsonSourceReader {
  private JsonSourceReader() {}

  static SourceNode parseTree(byte[] text) throws IOException {
    try (JsonCursor json = JsonCursor.fromBytes(text)) {
      json.nextToken();
      return readValue(json);
    }
  }

  private static SourceNode readValue(JsonCursor json) throws IOException {
    JsonToken token = json.currentToken();
    if (token == JsonToken.START_OBJECT) {
      SourceNode object = new SourceNode(SourceNode.Kind.OBJECT, null);
      while (json.nextToken() != JsonToken.END_OBJECT) {
        String name = json.currentName();
        json.nextToken();
        object.addMember(name, readValue(json));
      }
      return object;
    }
    if (token == JsonToken.START_ARRAY) {
      SourceNode array = new SourceNode(SourceNode.Kind.ARRAY, null);
      while (json.nextToken() != JsonToken.END_ARRAY) {
        array.addElement(readValue(json));
      }
      return array;
    }
    return new SourceNode(
        token == JsonToken.VALUE_STRING ? SourceNode.Kind.STRING : SourceNode.Kind.LITERAL,
        token == JsonToken.VALUE_NULL ? null : json.getText());
  }
}
