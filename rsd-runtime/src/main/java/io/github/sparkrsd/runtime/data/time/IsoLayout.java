package io.github.sparkrsd.runtime.data.time;

import java.nio.charset.StandardCharsets;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Maps each byte of a pattern's output to a digit of {@code yyyy-MM-ddTHH:mm:ss} or a literal. */
public final class IsoLayout {
  private static final String ISO_FIELDS = "yyyy-MM-dd HH:mm:ss";

  private final int[] sources;
  private final boolean isUtc;

  private IsoLayout(int[] sources, boolean isUtc) {
    this.sources = sources;
    this.isUtc = isUtc;
  }

  /** Returns null if {@code pattern} has any other field, or a field of variable width. */
  public static @Nullable IsoLayout of(DatePattern pattern) {
    if (!(pattern instanceof DotNetDatePattern dotNetPattern)) {
      return null;
    }
    IntStream.Builder sources = IntStream.builder();
    for (PatternPart part : dotNetPattern.getParts()) {
      if (part.kind() == PatternPart.Kind.LITERAL || part.kind() == PatternPart.Kind.UTC_MARK) {
        for (byte literal : part.text().getBytes(StandardCharsets.UTF_8)) {
          sources.add(~Byte.toUnsignedInt(literal));
        }
      } else if (part.getWidth() % 2 == 0 && ISO_FIELDS.contains(part.text())) {
        int start = ISO_FIELDS.lastIndexOf(part.text());
        IntStream.range(start, start + part.getWidth()).forEach(sources);
      } else {
        return null;
      }
    }
    return new IsoLayout(sources.build().toArray(), dotNetPattern.isUtc());
  }

  /** For each output byte: an index into the ISO text, or the bitwise complement of a literal. */
  public int[] getSources() {
    return sources;
  }

  /** Whether the pattern converts its input to UTC. */
  public boolean isUtc() {
    return isUtc;
  }
}
