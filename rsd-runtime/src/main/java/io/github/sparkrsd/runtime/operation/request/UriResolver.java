package io.github.sparkrsd.runtime.operation.request;

import io.github.sparkrsd.runtime.common.config.ReadOptions;
import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.language.formatter.Escaper;
import io.github.sparkrsd.runtime.language.script.AttributeName;
import io.github.sparkrsd.runtime.language.script.Placeholders;
import io.github.sparkrsd.runtime.language.script.TableInfo;
import io.github.sparkrsd.runtime.operation.Invocation;
import io.github.sparkrsd.runtime.operation.OriginPolicy;
import io.github.sparkrsd.runtime.operation.taint.TaintedString;
import io.github.sparkrsd.runtime.operation.taint.TaintedString.Fragment;
import io.github.sparkrsd.runtime.operation.taint.UrlWriter;
import io.github.sparkrsd.runtime.pushdown.ScanSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** Resolves the {@code URI} of a call to an HTTP URL or a file path. */
public final class UriResolver {
  private static final Pattern HTTP_SCHEME = Pattern.compile("(?i)\\s*https?://");
  private static final Pattern NOT_ONE_FILE_NAME = Pattern.compile("[/\\\\:*?\\[\\]{}]|^\\.\\.?$");
  private static final Pattern GUID = Pattern.compile("[\\p{XDigit}-]{32,}");

  private final Invocation call;
  private final List<Fragment> fragments = new ArrayList<>();
  private final String text;

  /** {@code input} is the name of the input that contains the URI. */
  public UriResolver(Invocation call, String input) {
    this.call = call;
    CharSequence template = call.inputs().getValue(input);
    if (template == null) {
      throw RsdException.ofScript(
          "The call has no '" + input + "'. " + call.inputs().getMissingInputHint(input));
    }
    for (Fragment fragment : TaintedString.getFragments(template)) {
      if (fragment.text().indexOf('{') < 0 || fragment.isFromFilter()) {
        fragments.add(fragment);
      } else if (!fragment.isTainted()) {
        substitutePlaceholders(fragment);
      } else if (isLinkTemplate(fragment.text())) {
        substitutePlaceholders(fragment.asRaw());
      } else {
        fragments.add(fragment);
      }
    }
    requireNoEmptySegment();
    fragments.removeIf(fragment -> fragment.text().isEmpty());
    this.text = new TaintedString(fragments).toString().strip();
  }

  private boolean isLinkTemplate(String responseText) {
    return UrlWriter.isLink(responseText)
        && Placeholders.PATTERN
            .matcher(responseText)
            .results()
            .anyMatch(placeholder -> isPlaceholder(placeholder.group(1)));
  }

  /** Without its last path segment, the URL of one item is the URL of the whole collection. */
  private void requireNoEmptySegment() {
    for (int i = 0; i < fragments.size(); i++) {
      Fragment fragment = fragments.get(i);
      if (fragment.isFromFilter() && fragment.isValue() && fragment.text().isEmpty()) {
        String prefix = UrlWriter.writeUrl(new TaintedString(fragments.subList(0, i)));
        String suffix =
            TaintedString.escapeTainted(
                new TaintedString(fragments.subList(i, fragments.size())), Escaper.URL);
        if (prefix.endsWith("/") && !prefix.contains("?") && suffix.matches("(?s)\\s*|[/?#].*")) {
          throw RsdException.ofScript(
              "An empty value from a filter or a join cannot be a path segment: the URL would identify another resource. Filter out empty keys.");
        }
      }
    }
  }

  /** Whether response text that came through {@code rows@next} may have chosen the origin. */
  boolean hasOriginFromRowsNext() {
    return OriginPolicy.hasOriginFromRowsNext(fragments);
  }

  boolean hasTaintedText() {
    return fragments.stream().anyMatch(Fragment::isTainted);
  }

  boolean containsFilterValue(Fragment value) {
    return fragments.stream()
        .anyMatch(fragment -> fragment.isFromFilter() && fragment.text().equals(value.text()));
  }

  private void substitutePlaceholders(Fragment fragment) {
    String template = fragment.text();
    Matcher placeholder = Placeholders.PATTERN.matcher(template);
    int endIndex = 0;
    while (placeholder.find()) {
      fragments.add(fragment.withText(template.substring(endIndex, placeholder.start())));
      endIndex = placeholder.end();
      CharSequence value =
          isPlaceholder(placeholder.group(1))
              ? call.placeholders().apply(placeholder.group(1))
              : null;
      if (value != null) {
        fragments.addAll(TaintedString.getFragments(value));
      } else if (needsValue(placeholder.group(1))) {
        throw RsdException.ofScript(
            "The URI needs a value for "
                + placeholder.group()
                + ". Filter on '"
                + placeholder.group(1)
                + "', join on it, or set the option input."
                + placeholder.group(1)
                + ".");
      } else {
        fragments.add(fragment.withText(placeholder.group()));
      }
    }
    fragments.add(fragment.withText(template.substring(endIndex)));
  }

  /** Placeholders in response text cannot refer to a secret or to the script's variables. */
  private boolean isPlaceholder(String name) {
    return isInScriptOrUriOption(name) || isDeclared(name);
  }

  /** Other braces belong to a value, to the API's own query language, or to a glob. */
  private boolean needsValue(String name) {
    TableInfo info = call.scan().getScript().getInfo();
    if (isDeclared(name) || !isInScriptOrUriOption(name)) {
      return isDeclared(name);
    }
    String prefix = new TaintedString(fragments).toString();
    boolean takesValue =
        prefix.contains("?")
            ? prefix.endsWith("=") && info.findAttr(name).isPresent()
            : !GUID.matcher(name).matches();
    return info.findInput(name).isPresent() || (isHttp(prefix) && takesValue);
  }

  private boolean isDeclared(String name) {
    TableInfo info = call.scan().getScript().getInfo();
    Stream<@Nullable String> filters =
        Stream.concat(
            info.attrs().stream().map(TableInfo.Attr::filter),
            info.inputs().stream().map(TableInfo.Input::filter));
    return info.findInput(name).filter(input -> !input.isSecret()).isPresent()
        || filters.anyMatch(filter -> Placeholders.isNamedBy(filter, name))
        || isInOption(ReadOptions.FILTER_PREFIX, name);
  }

  private boolean isInScriptOrUriOption(String name) {
    return call.scan().getScript().getPlaceholders().contains(AttributeName.toLowerCase(name))
        || isInOption(ReadOptions.URI.name(), name);
  }

  private boolean isInOption(String prefix, String name) {
    return call.scan().getQuery().settings().asMap().entrySet().stream()
        .anyMatch(
            option ->
                Settings.normalizeName(option.getKey()).startsWith(Settings.normalizeName(prefix))
                    && Placeholders.isNamedBy(option.getValue(), name));
  }

  public static boolean isHttp(String uri) {
    return HTTP_SCHEME.matcher(uri).lookingAt();
  }

  public boolean isHttp() {
    return isHttp(text);
  }

  public HttpUrl toUrl() {
    // A filter value that is the entire URL is not embedded in other text, so it is not escaped.
    String uri = fragments.size() == 1 ? text : UrlWriter.writeUrl(new TaintedString(fragments));
    // OkHttp does not encode braces in a query, and strict servers reject them.
    HttpUrl url = HttpUrl.parse(uri.replace("{", "%7B").replace("}", "%7D"));
    if (url == null) {
      throw RsdException.ofScript(
          "The URI is not a valid http or https URL. Check its scheme, host and port.");
    }
    if (url.fragment() != null && !isWholeFromFilter() && !isUserLiteral()) {
      throw RsdException.ofFatal(
          "The URL has a '#', and the text after it would not be sent. If it belongs to a value,"
              + " write [value | urlencode]. If it starts a link's fragment, write [link | split('#', 1)].");
    }
    return url;
  }

  /**
   * Returns the path of a file, directory or glob. Throws if a server may have chosen it, or if a
   * filter supplies more than part of one name.
   */
  public String toFilePath() {
    for (Fragment fragment : fragments) {
      if (isWholeFromFilter()
          || (fragment.isFromFilter() && NOT_ONE_FILE_NAME.matcher(fragment.text()).find())) {
        throw RsdException.ofFatal(
            "A filter can supply only part of one name in a file path, but its value is the entire path or contains a separator, a glob character or a dot segment.");
      }
    }
    if (fragments.stream().anyMatch(Fragment::isFromServer) && !isUserLiteral()) {
      String scheme =
          text.matches("(?s)[A-Za-z][\\w+.-]+:.*")
              ? text.substring(0, text.indexOf(':') + 1)
              : "file:";
      throw RsdException.ofFatal(
          "The URI is a "
              + scheme
              + " path that a response may have chosen, so it is not read. "
              + "A URL must start with http:// or https://. A file path must not contain text from a response.");
    }
    return text;
  }

  private boolean isWholeFromFilter() {
    return fragments.size() == 1 && fragments.get(0).isFromFilter();
  }

  private boolean isUserLiteral() {
    ScanSpec query = call.scan().getQuery();
    return call.scan().getScript().getFullText().contains("\"" + text + "\"")
        || query.settings().asMap().entrySet().stream()
            .anyMatch(
                option ->
                    option.getValue().equals(text)
                        && !option.getKey().equalsIgnoreCase(ReadOptions.PATH.name()));
  }
}
