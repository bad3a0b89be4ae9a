package io.github.sparkrsd.runtime.format.extract;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.github.sparkrsd.runtime.data.vector.TextColumn;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The matches of a path that have the lowest rank so far. */
final class MatchList {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
          .build();

  private final List<@Nullable String> texts = new ArrayList<>();
  private int rank = Integer.MAX_VALUE;
  private boolean isJsonText;

  void addMatch(int matchRank, @Nullable String text) {
    if (matchRank < rank) {
      texts.clear();
      rank = matchRank;
    }
    if (matchRank == rank) {
      texts.add(text);
    }
  }

  /** Declares that the matches are JSON text, which {@link #toJsonArray} must not quote. */
  void markAsJsonText() {
    isJsonText = true;
  }

  List<@Nullable String> getTexts() {
    return texts;
  }

  void clearMatches() {
    texts.clear();
    rank = Integer.MAX_VALUE;
  }

  String toJsonArray() {
    StringBuilder array = new StringBuilder("[");
    for (String text : texts) {
      array.append(array.length() > 1 ? "," : "");
      if (isJsonText || text == null) {
        array.append(text);
      } else {
        JsonStringEncoder.getInstance().quoteAsString(text, array.append('"'));
        array.append('"');
      }
    }
    return array.append(']').toString();
  }

  /** The inverse of {@link #toJsonArray}, for an array of strings in a cell. */
  static List<@Nullable String> parseCell(TextColumn column, int row) {
    List<@Nullable String> texts = new ArrayList<>();
    if (column.getLength(row) > 0) {
      try (JsonParser parser =
          JSON.createParser(column.getData(), column.getStart(row), column.getLength(row))) {
        parser.nextToken();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          texts.add(parser.getValueAsString());
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return texts;
  }
}
