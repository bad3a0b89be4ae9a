package io.github.sparkrsd.runtime.net.client;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.github.sparkrsd.runtime.common.io.Body;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import okio.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * A body in a private temporary file. On Unix the file is unlinked at once, so a crash leaves none.
 */
final class SpilledBody implements Body {
  private final FileChannel file;
  private final @Nullable String declaredCharset;
  private long size;

  SpilledBody(@Nullable String declaredCharset) throws IOException {
    this.declaredCharset = declaredCharset;
    file = FileChannel.open(Files.createTempFile("rsd-", ".body"), READ, WRITE, DELETE_ON_CLOSE);
  }

  /** Empties the buffer into the file. */
  void appendBuffer(Buffer buffer) throws IOException {
    size += buffer.size();
    buffer.writeTo(Channels.newOutputStream(file));
  }

  @Override
  public InputStream openStream() {
    return new InputStream() {
      private long position;

      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
      }

      @Override
      public int read(byte[] target, int offset, int length) throws IOException {
        int count = file.read(ByteBuffer.wrap(target, offset, length), position);
        position += Math.max(count, 0);
        return count;
      }

      @Override
      public int available() {
        return (int) Math.min(size - position, Integer.MAX_VALUE);
      }
    };
  }

  @Override
  public long getSize() {
    return size;
  }

  @Override
  public @Nullable String getDeclaredCharset() {
    return declaredCharset;
  }

  @Override
  public void close() {
    try {
      file.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
