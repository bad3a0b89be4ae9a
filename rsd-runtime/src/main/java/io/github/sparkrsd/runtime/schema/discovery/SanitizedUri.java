package io.github.sparkrsd.runtime.schema.discovery;

import io.github.sparkrsd.runtime.common.config.ReadOptions;
import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.common.redact.PathSecretDetector;
import io.github.sparkrsd.runtime.common.redact.SecretNames;
import io.github.sparkrsd.runtime.common.redact.UrlMasker;
import io.github.sparkrsd.runtime.operation.request.UriResolver;
import io.github.sparkrsd.runtime.schema.codegen.RsdWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A URI that is safe to store in a generated file. Query values, user info and token-like path
 * segments may be secrets, so they are omitted and come from the options of each read.
 */
public final class SanitizedUri {
  private static final Pattern PARTS =
      Pattern.compile(
          "(?s)(?:(?<scheme>\\w[\\w+.-]+://)(?<user>[^/?#]*@)?)?(?<path>.*?)(?:\\?(?<query>(?<=\\?)[^#]*))?(?:#.*)?");
  private static final Pattern NON_SECRET_PARAMETER =
      Pattern.compile("(?i)(?<name>[^=]+)=(\\d{1,4}|true|false|json|xml|csv|)");
  private static final String OMITTED = "...";
  private static final Pattern TOKEN =
      Pattern.compile("(?=[^/]*\\d)(?=[^/]*[a-zA-Z])[\\w:=%~-]{16,}");
  private static final Pattern WORDS_AND_DATES =
      Pattern.compile("([a-zA-Z]+|\\d{1,8}|v\\d)([_-]([a-zA-Z]+|\\d{1,8}|v\\d))*");

  private final String base;
  private final List<String> storedParameters = new ArrayList<>();
  private final List<String> redactedNames = new ArrayList<>();
  private final boolean hasUser;
  private final boolean isHttp;
  private final String name;
  private final boolean pathIsSecret;
  private final boolean baseIsResolved;
  private final List<String> resolvedSecrets;

  public SanitizedUri(String uri) {
    this(uri, List.of());
  }

  /** The option {@code uri}, without the parts that came from secret references. */
  public static SanitizedUri of(Settings settings) {
    return new SanitizedUri(
        settings.getValue(ReadOptions.URI), settings.getResolvedSecrets(ReadOptions.URI.name()));
  }

  private SanitizedUri(String uri, List<String> resolvedSecrets) {
    this.resolvedSecrets = resolvedSecrets;
    int queryStart = (uri + "?").indexOf('?');
    baseIsResolved =
        resolvedSecrets.stream()
            .map(uri::indexOf)
            .anyMatch(index -> index >= 0 && index <= queryStart);
    isHttp = UriResolver.isHttp(uri.strip());
    Matcher parts = PARTS.matcher(uri.strip());
    boolean isUrl =
        parts.matches()
            && parts.group("scheme") != null
            && (isHttp || uri.contains("=") || uri.contains("@"));
    String path = isUrl ? parts.group("path") : uri.strip();
    // In abfss://container@account the part before the @ is a name.
    hasUser = isUrl && parts.group("user") != null && (isHttp || parts.group("user").contains(":"));
    base =
        isUrl
            ? parts.group("scheme")
                + (hasUser ? "" : Objects.requireNonNullElse(parts.group("user"), ""))
                + path
            : path;
    if (isUrl && parts.group("query") != null) {
      Stream.of(parts.group("query").split("&"))
          .filter(pair -> !pair.isEmpty())
          .forEach(this::classifyParameter);
    }
    List<String> segments =
        Stream.of(path.split("[/\\\\]")).filter(segment -> !segment.isEmpty()).toList();
    pathIsSecret =
        baseIsResolved || (isHttp && segments.stream().skip(1).anyMatch(SanitizedUri::isToken));
    name =
        segments.stream()
            .skip(isHttp ? 1 : 0)
            .filter(segment -> !(isHttp && isToken(segment)) && !segment.matches(".*[*?\\[{].*"))
            .filter(segment -> !(baseIsResolved && overlapsResolvedSecret(segment)))
            .reduce((first, last) -> last)
            .map(SanitizedUri::getStem)
            .orElse("data");
  }

  /** The last path segment of a path. */
  public static String getFileName(String path) {
    return path.substring(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
  }

  /** A file's name without its extensions. */
  public static String getStem(String path) {
    return getFileName(path).replaceFirst("(?<=.)(\\.[A-Za-z]\\w{1,5})?(\\.gz)?$", "");
  }

  /** The last path segment, for naming a table. */
  public String getName() {
    return name;
  }

  /** Whether something that may be a secret is left out. */
  public boolean isPartial() {
    return pathIsSecret || hasUser || !redactedNames.isEmpty();
  }

  /** The URL without anything that may be a secret. */
  public String toRedactedString() {
    if (baseIsResolved) {
      return OMITTED;
    }
    String query =
        Stream.concat(
                storedParameters.stream(), redactedNames.stream().map(each -> each + "=" + OMITTED))
            .collect(Collectors.joining("&"));
    String path =
        pathIsSecret
            ? Stream.of(base.split("/", -1))
                .map(segment -> isToken(segment) ? OMITTED : segment)
                .collect(Collectors.joining("/"))
            : isHttp ? base : UrlMasker.maskPath(base);
    return query.isEmpty() ? path : path + "?" + query;
  }

  /**
   * Whether {@code stored}, a result of {@link #toRedactedString} in a comment, denotes this URL. A
   * part that either omits matches any value, because releases differ in what they omit.
   */
  public boolean matchesStoredUri(String stored) {
    Map<String, String> expected = splitParts(stored);
    Map<String, String> actual = splitParts(toRedactedString());
    return expected.keySet().equals(actual.keySet())
        && expected.entrySet().stream()
            .allMatch(
                part -> {
                  String value = actual.getOrDefault(part.getKey(), "");
                  return value.equals(part.getValue())
                      || value.equals(OMITTED)
                      || part.getValue().equals(OMITTED);
                });
  }

  /** Path segments by index, and query values by name. A comment wraps text and splits dashes. */
  private static Map<String, String> splitParts(String url) {
    String[] pathAndQuery = url.replaceAll("[\\s-]", "").split("\\?", 2);
    Map<String, String> parts = new HashMap<>();
    for (String segment : pathAndQuery[0].split("/", -1)) {
      parts.put("/" + parts.size(), segment);
    }
    for (String pair : pathAndQuery.length == 2 ? pathAndQuery[1].split("&", -1) : new String[0]) {
      String[] nameAndValue = pair.split("=", 2);
      parts.merge(
          nameAndValue[0],
          nameAndValue[nameAndValue.length - 1],
          (first, next) -> first + "&" + next);
    }
    return parts;
  }

  /** Sets {@code URI}. If the option {@code uri} holds the complete URL, the file uses that. */
  public void writeUri(RsdWriter rsd) {
    if (pathIsSecret) {
      rsd.addComment("The URL may hold a secret, so it comes from the option uri.")
          .addStatement(
              "validate",
              "attr",
              "_connection.uri",
              "desc",
              "Give the table's URL as the option uri.")
          .setTemplate("URI", "[_connection.uri]");
      return;
    }
    rsd.setLiteral(
        "URI", storedParameters.isEmpty() ? base : base + "?" + String.join("&", storedParameters));
    if (redactedNames.isEmpty() && !hasUser) {
      return;
    }
    String missing =
        redactedNames.isEmpty()
            ? "user name and password"
            : "values for " + String.join(", ", redactedNames);
    String hint =
        "Give the whole URL as the option uri, or set "
            + (redactedNames.isEmpty() ? "User and Password." : "CustomUrlParams.");
    rsd.addComment("The URL had " + missing + ", which may be secret and are not stored. " + hint)
        .setTemplate(
            "given",
            "[_connection.uri | def('') | regexreplace('(?<=//)\\[^/?\\]*@|\\[?#\\].*', '')]")
        .beginBlock("equals", "attr", "given", "value", RsdWriter.escapeLiteral(base))
        .setTemplate("URI", "[_connection.uri]");
    if (!redactedNames.isEmpty()) {
      // Without any one of these parameters, the URL would return different rows.
      String everyName =
          redactedNames.stream()
              .map(name -> "(?=(.*[&?])?\\s*" + Pattern.quote(name) + "=)")
              .collect(Collectors.joining());
      rsd.beginBlock("else")
          .beginBlock(
              "match",
              "value",
              "[_connection.CustomUrlParams | def('')]",
              "type",
              "regex",
              "pattern",
              RsdWriter.escapeLiteral("(?s)(?!" + everyName + ").*"))
          .addStatement(
              "throw", "desc", RsdWriter.escapeLiteral("The URL needs " + missing + ". " + hint))
          .endBlock()
          .endBlock();
    }
    rsd.endBlock();
  }

  private void classifyParameter(String pair) {
    Matcher nonSecret = NON_SECRET_PARAMETER.matcher(pair);
    if (nonSecret.matches()
        && !SecretNames.mayBeSecret(nonSecret.group("name"))
        && !overlapsResolvedSecret(pair)) {
      storedParameters.add(pair);
    } else {
      redactedNames.add(
          pair.contains("=") ? pair.substring(0, pair.indexOf('=')) : "a parameter without a name");
    }
  }

  private boolean overlapsResolvedSecret(String part) {
    return resolvedSecrets.stream()
        .anyMatch(secret -> part.contains(secret) || secret.contains(part));
  }

  /** Stricter than in messages: a file for {@code /sales2024} must work without the option uri. */
  private static boolean isToken(String segment) {
    return (TOKEN.matcher(segment).matches()
            || (segment.matches("[\\w-]+") && PathSecretDetector.isRandom(segment)))
        && !WORDS_AND_DATES.matcher(segment).matches();
  }
}
