package io.github.sparkrsd.runtime.execution.interpreter;

import io.github.sparkrsd.runtime.operation.taint.TaintedString;
import java.util.ArrayList;
import java.util.List;

/** Buffers the output of keywords that are nested in a value. */
final class CaptureBuffer {
  private final List<CharSequence> parts = new ArrayList<>();
  private long length;

  void appendText(CharSequence part) {
    length += part.length();
    Evaluator.checkLength(length);
    if (!part.isEmpty()) {
      parts.add(part);
    }
  }

  CharSequence getText() {
    return TaintedString.stripWhitespace(TaintedString.joinParts(parts));
  }
}
