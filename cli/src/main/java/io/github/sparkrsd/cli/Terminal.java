package io.github.sparkrsd.cli;

/** Text for a terminal. */
final class Terminal {
  private Terminal() {}

  /** Replaces control characters, with which a response could move the cursor or break a line. */
  static String replaceControlChars(String text) {
    return text.replaceAll("\\p{Cc}", " ");
  }

  static String formatCount(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }
}
