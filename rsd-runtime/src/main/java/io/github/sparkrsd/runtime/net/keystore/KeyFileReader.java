package io.github.sparkrsd.runtime.net.keystore;

import io.github.sparkrsd.runtime.common.io.FileAccess;
import java.io.IOException;
import java.io.InputStream;

/**
 * Reads the certificates and keys that options name. Under Spark only the driver needs the files.
 */
@FunctionalInterface
public interface KeyFileReader {
  byte[] readFile(String path) throws IOException;

  static KeyFileReader of(FileAccess files) {
    return path -> {
      try (InputStream in = files.openFile(path)) {
        return in.readAllBytes();
      }
    };
  }
}
