package io.github.sparkrsd.runtime.common.io;

import io.github.sparkrsd.runtime.common.error.RsdException;
import java.io.IOException;

/** Bytes that are invalid in their charset, or a declared charset that cannot be used. */
public final class EncodingException extends IOException {
  /** The last sentence of every error about the encoding of data. */
  public static final String ADVICE =
      "Set the option Charset to the encoding of the data, such as UTF-8 or windows-1252.";

  private static final long serialVersionUID = 1L;

  EncodingException(String message) {
    super(message + ".");
  }

  public RsdException toRsdException() {
    return RsdException.ofFatal(getMessage() + " " + ADVICE);
  }
}
