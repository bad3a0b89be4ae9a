package io.github.sparkrsd.runtime.common.io;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

final class MemoryBody implements Body, Serializable {
  private static final long serialVersionUID = 1L;
  private final byte[] bytes;
  private final @Nullable String declaredCharset;
  private final boolean decoded;

  MemoryBody(byte[] bytes, @Nullable String declaredCharset, boolean decoded) {
    this.bytes = bytes;
    this.declaredCharset = declaredCharset;
    this.decoded = decoded;
  }

  @Override
  public @Nullable String getDeclaredCharset() {
    return declaredCharset;
  }

  @Override
  public boolean isDecoded() {
    return decoded;
  }

  @Override
  public InputStream openStream() {
    return new ByteArrayInputStream(bytes);
  }

  @Override
  public long getSize() {
    return bytes.length;
  }

  @Override
  public byte[] getBytesIfInMemory() {
    return bytes;
  }
}
