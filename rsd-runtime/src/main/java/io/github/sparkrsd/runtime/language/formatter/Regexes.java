package io.github.sparkrsd.runtime.language.formatter;

import io.github.sparkrsd.runtime.common.error.Excerpt;
import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.common.util.BoundedCache;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Runs a script's regular expressions with a step limit, against catastrophic backtracking. */
public final class Regexes {
  private static final long BASE_STEP_LIMIT = 20_000_000;
  private static final long STEPS_PER_CHARACTER = 100;

  /** A longer expression is not cached, which bounds the cache's size in bytes. */
  private static final int MAX_CACHED_LENGTH = 4096;

  private record Key(String regex, int flags) {}

  private static final BoundedCache<Key, Pattern> PATTERNS = new BoundedCache<>(256);

  private Regexes() {}

  /** Cached, because a script supplies its expression again for each row. */
  private static Pattern compilePattern(String regex, int flags) {
    return regex.length() > MAX_CACHED_LENGTH
        ? Pattern.compile(regex, flags)
        : PATTERNS.getOrLoad(
            new Key(regex, flags), key -> Pattern.compile(key.regex(), key.flags()));
  }

  public static boolean matchesWhole(String regex, String text) {
    return runMatcher(regex, 0, text, Matcher::matches);
  }

  static <T> T runMatcher(String regex, int flags, String text, Function<Matcher, T> action) {
    try {
      return action.apply(compilePattern(regex, flags).matcher(new StepLimitedInput(regex, text)));
    } catch (PatternSyntaxException e) {
      throw RsdException.ofScript(
          Excerpt.of(regex) + " is not a regular expression: " + e.getDescription() + ".");
    } catch (StackOverflowError e) {
      throw createStepLimitError(regex);
    }
  }

  private static RsdException createStepLimitError(String regex) {
    return RsdException.ofScript(
        "The regular expression "
            + Excerpt.of(regex)
            + " needs too many steps for this text. Anchor it, or avoid repeating a group.");
  }

  private static final class StepLimitedInput implements CharSequence {
    private final String regex;
    private final String text;
    private long remainingSteps;

    StepLimitedInput(String regex, String text) {
      this.regex = regex;
      this.text = text;
      remainingSteps = BASE_STEP_LIMIT + STEPS_PER_CHARACTER * text.length();
    }

    @Override
    public char charAt(int index) {
      if (--remainingSteps < 0) {
        throw createStepLimitError(regex);
      }
      return text.charAt(index);
    }

    @Override
    public int length() {
      return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.subSequence(start, end);
    }

    @Override
    public String toString() {
      return text;
    }
  }
}
