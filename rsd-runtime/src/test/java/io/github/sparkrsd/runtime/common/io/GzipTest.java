package io.github.sparkrsd.runtime.common.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GzipTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 7, 30, 1000})
  void inflatesEveryMemberAndRejectsTruncation(int chunkSize) throws IOException {
    byte[] first = compressBytes(new byte[] {1, 2});
    byte[] members =
        ArrayUtils.addAll(
            ArrayUtils.addAll(first, compressBytes(new byte[0])), compressBytes(new byte[] {3}));
    assertThat(inflateBytes(members, false, chunkSize)).containsExactly(1, 2, 3);

    byte[] twoMembers = ArrayUtils.addAll(first, first);
    for (int length = first.length + 1; length < twoMembers.length; length++) {
      byte[] truncated = Arrays.copyOf(twoMembers, length);
      assertThatIOException().isThrownBy(() -> inflateBytes(truncated, true, chunkSize));
    }
    assertThatIOException()
        .isThrownBy(() -> inflateBytes(Arrays.copyOf(first, first.length + 100), true, chunkSize));
  }

  @Test
  void inflatesAGzipFileInsideAGzipEncoding() throws IOException {
    assertThat(inflateBytes(compressBytes(compressBytes(new byte[] {1})), true, 100))
        .containsExactly(1);
  }

  @Test
  void passesOtherDataThroughUnlessGzipIsDeclared() throws IOException {
    assertThat(inflateBytes(new byte[] {0x1f}, false, 100)).containsExactly(0x1f);
    assertThatIOException().isThrownBy(() -> inflateBytes(new byte[20], true, 100));
  }

  /** Reads like a socket: at most {@code chunkSize} bytes at a time, and none available. */
  private static byte[] inflateBytes(byte[] bytes, boolean declared, int chunkSize)
      throws IOException {
    InputStream source =
        new ByteArrayInputStream(bytes) {
          @Override
          public synchronized int read(byte[] target, int offset, int length) {
            return super.read(target, offset, Math.min(length, chunkSize));
          }

          @Override
          public synchronized int available() {
            return 0;
          }
        };
    try (InputStream in = Gzip.inflateIfCompressed(source, declared)) {
      return in.readAllBytes();
    }
  }

  private static byte[] compressBytes(byte[] content) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(bytes)) {
      out.write(content);
    }
    return bytes.toByteArray();
  }
}
