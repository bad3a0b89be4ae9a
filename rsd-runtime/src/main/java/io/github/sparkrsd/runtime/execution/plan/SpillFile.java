package io.github.sparkrsd.runtime.execution.plan;

import io.github.sparkrsd.runtime.common.error.RsdException;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.ref.Cleaner;
import java.nio.file.Files;
import org.jspecify.annotations.Nullable;

/**
 * A private temporary file for the part of a plan that does not fit the driver's heap. It is
 * created by the first write, and freed when it is closed or becomes unreachable.
 */
public final class SpillFile implements SpillReader, AutoCloseable {
  /** Loaded only if a plan spills, since a cleaner has a thread. */
  private static final class Cleanup {
    static final Cleaner CLEANER = Cleaner.create();
  }

  /** Not a FileChannel, which the interruption of one task would close for all. */
  private @Nullable RandomAccessFile file;

  private Cleaner.@Nullable Cleanable cleanable;
  private long size;

  public synchronized Extent appendBytes(byte[] bytes) {
    try {
      if (file == null) {
        file = createFile();
      }
      file.seek(size);
      file.write(bytes);
    } catch (IOException e) {
      throw toFailure("write", e);
    }
    Extent extent = new Extent(size, bytes.length);
    size += bytes.length;
    return extent;
  }

  @Override
  public synchronized byte[] readExtent(Extent extent) {
    if (file == null) {
      throw new IllegalStateException("Nothing was spilled to this file.");
    }
    byte[] bytes = new byte[extent.length()];
    try {
      file.seek(extent.offset());
      file.readFully(bytes);
    } catch (IOException e) {
      throw toFailure("read", e);
    }
    return bytes;
  }

  @Override
  public synchronized void close() {
    if (cleanable != null) {
      cleanable.clean();
    }
  }

  private RandomAccessFile createFile() throws IOException {
    File path = Files.createTempFile("rsd-", ".plan").toFile();
    RandomAccessFile opened = new RandomAccessFile(path, "rw");
    // Unix unlinks an open file, so that not even a crash leaves it behind.
    boolean unlinked = path.delete();
    cleanable = Cleanup.CLEANER.register(this, () -> deleteFile(opened, unlinked ? null : path));
    return opened;
  }

  private static void deleteFile(RandomAccessFile opened, @Nullable File path) {
    try {
      opened.close();
      if (path != null) {
        Files.delete(path.toPath());
      }
    } catch (IOException e) {
      throw toFailure("delete", e);
    }
  }

  private static RsdException toFailure(String action, IOException cause) {
    return RsdException.ofFatal(
            "Cannot %s the driver's temporary file of parent rows in java.io.tmpdir (%s): %s"
                .formatted(action, System.getProperty("java.io.tmpdir"), cause.getMessage()))
        .withCause(cause);
  }
}
