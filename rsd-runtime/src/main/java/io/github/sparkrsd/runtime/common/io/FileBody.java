package io.github.sparkrsd.runtime.common.io;

import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;

/** A file's content, inflated if it is gzip. */
public final class FileBody implements Body {
  private static final int MAX_IN_MEMORY_BYTES = 4 << 20;

  private final FileAccess access;
  private final FileAccess.FileInfo file;

  private FileBody(FileAccess access, FileAccess.FileInfo file) {
    this.access = access;
    this.file = file;
  }

  /** A body that holds nothing until it is opened. */
  public static Body ofStreamed(FileAccess access, FileAccess.FileInfo file) {
    return new FileBody(access, file);
  }

  /** A small file is read into memory, where parsing is faster. */
  public static Body of(FileAccess access, FileAccess.FileInfo file) throws IOException {
    FileBody body = new FileBody(access, file);
    if (file.size() > MAX_IN_MEMORY_BYTES) {
      return body;
    }
    try (InputStream in = body.openStream()) {
      byte[] bytes = in.readNBytes(MAX_IN_MEMORY_BYTES + 1);
      return bytes.length > MAX_IN_MEMORY_BYTES ? body : Body.of(bytes);
    }
  }

  @Override
  public InputStream openStream() throws IOException {
    return Gzip.inflateIfCompressed(access.openFile(file.path()), hasGzipExtension());
  }

  /** For a gzip file with another extension, the compressed size. */
  @Override
  public long getSize() {
    return hasGzipExtension() ? -1 : file.size();
  }

  private boolean hasGzipExtension() {
    return file.path().toLowerCase(Locale.ROOT).endsWith(".gz");
  }
}
