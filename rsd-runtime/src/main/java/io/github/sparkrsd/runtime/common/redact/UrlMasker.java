package io.github.sparkrsd.runtime.common.redact;

import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Masks the user info, the keys in the path and the query values of URLs, by their syntax alone.
 */
public final class UrlMasker {
  private static final Pattern URL =
      Pattern.compile(
          "(?i)(?<scheme>https?://)(?:[^\\s/?#\"<>]*@)?(?<host>[^\\s/?#\"<>]*+)(?<path>[^\\s?#\"<>]*+)(?<query>\\?[^\\s\"<>]*+)?");
  private static final Pattern PARAMETER = Pattern.compile("([?&](?:[^=&]*+=)?+)[^&]++");
  private static final Pattern STARTS_WITH_HOST =
      Pattern.compile(
          "(?i)(?:[^/?#]*:[^/?#]*@[\\w.-]++|localhost|[\\w-]++(?:\\.[\\w-]++)++|[\\w-]++(?=:\\d))(?::\\d++)?[/?]");
  private static final Pattern PASSWORD = Pattern.compile("(?<=//)[^/:]*:[^/]*@");
  private static final Pattern MARKUP = Pattern.compile("<[\\w!?][^<]*>|\\R");
  private static final String DEFAULT_SCHEME = "https://";

  private UrlMasker() {}

  /** Masks every http or https URL in {@code text}. */
  public static String maskUrls(String text) {
    Matcher url = URL.matcher(text);
    return url.replaceAll(
        match ->
            Matcher.quoteReplacement(
                url.group("scheme")
                    + url.group("host")
                    + PathSecretDetector.redactPath(url.group("path"))
                    + maskQuery(Objects.toString(url.group("query"), ""))));
  }

  /** Masks only the keys in the paths of the URLs in {@code text}, such as a line of a script. */
  public static String maskUrlPaths(String text) {
    Matcher url = URL.matcher(text);
    return url.replaceAll(
        match ->
            Matcher.quoteReplacement(
                text.substring(url.start(), url.start("path"))
                    + PathSecretDetector.redactPath(url.group("path"))
                    + text.substring(url.end("path"), url.end())));
  }

  /**
   * Masks a value that should be a file path, but may be a URL without a scheme, a connection
   * string or the text of a script.
   */
  public static String maskPath(String path) {
    if (isText(path)) {
      return "(text of " + path.length() + " characters)";
    }
    if (isMissingScheme(path)) {
      return maskUrls(DEFAULT_SCHEME + path.replace(" ", "%20")).substring(DEFAULT_SCHEME.length());
    }
    // Without a parameter, '?' is a glob character.
    int queryStart = path.indexOf('?');
    String masked =
        queryStart < 0 || path.indexOf('=', queryStart) < 0
            ? path
            : path.substring(0, queryStart) + maskQuery(path.substring(queryStart));
    return new SecretSet().redactDocument(PASSWORD.matcher(masked).replaceFirst(""));
  }

  /** Whether {@code path} contains a tag or a line break, as the text of a script does. */
  public static boolean isText(String path) {
    return MARKUP.matcher(path.strip()).find();
  }

  /** Whether {@code path} starts with a host name. */
  static boolean isMissingScheme(String path) {
    return STARTS_WITH_HOST.matcher(path).lookingAt();
  }

  private static String maskQuery(String query) {
    return PARAMETER.matcher(query).replaceAll("$1" + SecretSet.MASK);
  }
}
