package io.github.sparkrsd.benchmarks.data;

import java.util.Locale;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** A value of each row, at a path such as {@code address/city}. */
public record Field(String path, Type type, ValueGenerator values) {
  /** A type, by its names in an RSD file and in Spark. */
  public enum Type {
    INTEGER("long"),
    STRING("string"),
    BOOLEAN("boolean"),
    DOUBLE("double"),
    DATETIME("timestamp"),
    /** An array that no reader selects, so that each must skip a value. */
    UNREAD("array<string>");

    private final String sparkName;

    Type(String sparkName) {
      this.sparkName = sparkName;
    }

    String getSparkName() {
      return sparkName;
    }

    public String getRsdName() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Generates the field's value for one row. Null omits the field. */
  public interface ValueGenerator {
    @Nullable Object generateValue(long id, SplittableRandom random);
  }

  public String getName() {
    return path.substring(path.lastIndexOf('/') + 1);
  }
}
