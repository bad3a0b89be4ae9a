package io.github.sparkrsd.runtime.operation.builtin;

import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.common.io.Body;
import io.github.sparkrsd.runtime.common.io.EncodingException;
import io.github.sparkrsd.runtime.common.io.TextDecoder;
import io.github.sparkrsd.runtime.format.FormatOptions;
import io.github.sparkrsd.runtime.operation.Invocation;
import io.github.sparkrsd.runtime.operation.OperationBatch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.List;

/** Reads a whole response or file as the value of one attribute. */
final class BodyText {
  static final String CHARSET_INPUT = "charset";

  private static final int MAX_BYTES = 64 << 20;

  private BodyText() {}

  /** {@code streamingOperation} is suggested for a body that exceeds the limit. */
  static String readText(
      Invocation call, Body body, OperationBatch.Origin origin, String streamingOperation) {
    Charset charset = FormatOptions.getCharset(call.inputs().getSettings(List.of(CHARSET_INPUT)));
    try {
      String text = TextDecoder.readText(body, charset, MAX_BYTES);
      if (text == null) {
        throw RsdException.ofFatal(
            origin.getDescription()
                + " exceeds the limit of 64 MB for one value. Read it with "
                + streamingOperation
                + ", which streams.");
      }
      return text;
    } catch (EncodingException e) {
      throw e.toRsdException()
          .mapDetail(detail -> origin.getDescription() + ": " + origin.redactMessage(detail));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
