package io.github.sparkrsd.runtime.common.io;

import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.apache.commons.io.input.ProxyInputStream;

/** Inflates gzip responses and files, with any number of members. */
public final class Gzip {
  private static final byte[] SIGNATURE = {0x1f, (byte) 0x8b, 8};
  private static final int TRAILER_BYTES = 8;
  private static final int BUFFER_BYTES = 64 << 10;

  /** The number of bytes that {@link #hasSignature} needs. */
  public static final int SIGNATURE_BYTES = SIGNATURE.length;

  private Gzip() {}

  public static boolean hasSignature(byte[] prefix) {
    return Arrays.equals(prefix, SIGNATURE);
  }

  /**
   * Inflates {@code source} if {@code declared}, and then if it has the gzip signature: a server
   * may apply {@code Content-Encoding: gzip} to a gzip file. Closes {@code source} on failure.
   */
  public static InputStream inflateIfCompressed(InputStream source, boolean declared)
      throws IOException {
    try {
      PushbackInputStream in =
          new PushbackInputStream(
              declared ? new StrictGzipStream(new CountingStream(source)) : source,
              SIGNATURE_BYTES);
      byte[] prefix = in.readNBytes(SIGNATURE_BYTES);
      in.unread(prefix);
      return hasSignature(prefix) ? new StrictGzipStream(new CountingStream(in)) : in;
    } catch (IOException | RuntimeException e) {
      source.close();
      throw e;
    }
  }

  /** The JDK treats a truncated or invalid header after the first member as the end of the data. */
  private static final class StrictGzipStream extends GZIPInputStream {
    private final CountingStream source;
    private long byteCountAtFill;

    StrictGzipStream(CountingStream source) throws IOException {
      super(source, BUFFER_BYTES);
      this.source = source;
    }

    @Override
    protected void fill() throws IOException {
      super.fill();
      byteCountAtFill = source.byteCount;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
      int count = super.read(target, offset, length);
      if (count < 0
          && (source.read() >= 0
              || inf.getRemaining() + source.byteCount - byteCountAtFill != TRAILER_BYTES)) {
        throw new ZipException("a gzip member is followed by truncated or invalid data");
      }
      return count;
    }
  }

  private static final class CountingStream extends ProxyInputStream {
    private long byteCount;

    CountingStream(InputStream source) {
      super(new PushbackInputStream(source));
    }

    @Override
    protected void afterRead(int count) {
      byteCount += Math.max(count, 0);
    }

    /** Blocks, because the JDK reads a further member only if this is positive. */
    @Override
    public int available() throws IOException {
      int next = in.read();
      if (next < 0) {
        return 0;
      }
      ((PushbackInputStream) in).unread(next);
      return 1;
    }
  }
}
