package io.github.sparkrsd.runtime.net.auth;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds a Digest challenge in {@code WWW-Authenticate} headers (RFC 9110, section 11.6.1). OkHttp's
 * parser is not used, as it drops a challenge with an unquoted Base64 nonce.
 */
final class DigestChallenges {
  private static final Pattern LIST_ELEMENT =
      Pattern.compile("(?:[^,\"]++|\"(?:[^\"\\\\]++|\\\\.)*+\")++");
  private static final Pattern PARAMETER =
      Pattern.compile("(?:(?<scheme>[^\\s=]++)\\s++)?(?<name>[^\\s=]++)\\s*+=\\s*+(?<value>.*)");
  private static final Pattern UNSUPPORTED_ALGORITHM =
      Pattern.compile("(?i)[ ,]algorithm=\"?+(?!MD5|SHA-256)");

  private DigestChallenges() {}

  /** The challenge alone, with lower-case parameter names. A supported algorithm is preferred. */
  static Optional<String> findChallenge(List<String> headers) {
    List<StringJoiner> challenges = new ArrayList<>();
    StringJoiner current = null;
    Matcher element = LIST_ELEMENT.matcher(String.join(",", headers));
    while (element.find()) {
      Matcher parameter = PARAMETER.matcher(element.group().strip());
      if (!parameter.matches()) {
        continue; // A scheme without parameters.
      }
      if ("Digest".equalsIgnoreCase(parameter.group("scheme"))) {
        current = new StringJoiner(", ", "Digest ", "");
        challenges.add(current);
      } else if (parameter.group("scheme") != null) {
        current = null;
      }
      if (current != null) {
        current.add(
            parameter.group("name").toLowerCase(Locale.ROOT) + "=" + parameter.group("value"));
      }
    }
    List<String> texts = challenges.stream().map(StringJoiner::toString).toList();
    return texts.stream()
        .filter(UNSUPPORTED_ALGORITHM.asPredicate().negate())
        .findFirst()
        .or(() -> texts.stream().findFirst());
  }
}
