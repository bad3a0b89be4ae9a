package io.github.sparkrsd.runtime.operation;

import io.github.sparkrsd.runtime.common.config.ReadOptions;
import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.net.http.HttpOptions;
import io.github.sparkrsd.runtime.net.http.Origins;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/**
 * The inputs of one call, copied when it starts. An unset input defaults to the option of that
 * name.
 */
public final class Inputs {
  private final Map<String, List<CharSequence>> values;
  private final Settings settings;
  private final Set<String> overriddenParameters;
  private final @Nullable CallContext context;

  /** {@code values} has lower-case keys; an unset list element is an empty string. */
  public Inputs(Map<String, List<CharSequence>> values, Settings settings) {
    this(values, settings, Set.of(), null);
  }

  /**
   * The set names the query parameters for which a filter overrides the script. {@code context} is
   * null if no script makes the request.
   */
  public Inputs(
      Map<String, List<CharSequence>> values,
      Settings settings,
      Set<String> overriding,
      @Nullable CallContext context) {
    this.context = context;
    this.overriddenParameters = overriding;
    this.values = values;
    this.settings = settings;
  }

  public boolean isOverriddenByFilter(String parameter) {
    return overriddenParameters.contains(parameter);
  }

  /** Whether {@code url} may receive the credentials from options. */
  public boolean isNamedOrigin(HttpUrl url) {
    return context == null || context.originPolicy().isNamed(url, settings);
  }

  /** Whether {@code url} may receive the script's headers even if {@code rows@next} chose it. */
  public boolean isKnownOrigin(HttpUrl url) {
    return context == null
        || context.originPolicy().isNamed(url, settings)
        || context.originPolicy().hasReceivedHeaders(url);
  }

  /**
   * These inputs, without the credentials from options unless the origin of {@code url} is named.
   * Those that the script set on the call remain.
   */
  public Inputs restrictToOrigin(HttpUrl url) {
    if (isNamedOrigin(url)) {
      return this;
    }
    Map<String, String> overrides = new HashMap<>();
    overrides.put(Origins.UNTRUSTED_MARKER, "");
    overrides.put(ReadOptions.CUSTOM_HEADERS.name(), "");
    overrides.put(ReadOptions.CUSTOM_URL_PARAMS.name(), "");
    overrides.put(HttpOptions.SSL_CLIENT_CERT.name(), "");
    Inputs anonymous =
        new Inputs(values, settings.withOverrides(overrides), overriddenParameters, context);
    boolean usesScriptPassword =
        values.containsKey("password") && getText("authscheme").matches("(?i)basic|digest");
    return usesScriptPassword ? anonymous : anonymous.withValue("authscheme", "None");
  }

  public String getMissingInputHint(String key) {
    return context == null ? "Set that option." : context.missingInputHints().apply(key);
  }

  /** All values that the script set for {@code key}, by index. */
  public List<CharSequence> getValues(String key) {
    return values.getOrDefault(key, List.of());
  }

  /** The last value, unless it is blank. */
  public @Nullable CharSequence getValue(String key) {
    List<CharSequence> list = getValues(key);
    CharSequence value = list.isEmpty() ? settings.getRawValue(key) : list.get(list.size() - 1);
    return value == null || value.toString().isBlank() ? null : value;
  }

  /** The last value as plain text without surrounding space, or empty text. */
  public String getText(String key) {
    CharSequence value = getValue(key);
    return value == null ? "" : value.toString().strip();
  }

  public boolean hasValue(String key) {
    return getValue(key) != null;
  }

  /** Pairs two lists by index, omitting blank names. */
  public List<Map.Entry<String, CharSequence>> getPairs(String namesKey, String valuesKey) {
    List<CharSequence> names = getValues(namesKey);
    List<CharSequence> pairedValues = getValues(valuesKey);
    if (names.size() != pairedValues.size()) {
      throw RsdException.ofScript(
          "'"
              + namesKey
              + "#' and '"
              + valuesKey
              + "#' must have the same number of values, but have "
              + names.size()
              + " and "
              + pairedValues.size()
              + ".");
    }
    List<Map.Entry<String, CharSequence>> pairs = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      String name = names.get(i).toString().strip();
      if (!name.isEmpty()) {
        pairs.add(Map.entry(name, pairedValues.get(i)));
      }
    }
    return pairs;
  }

  /**
   * The attributes under a prefix such as {@code cookie:}, by the rest of their names as written.
   */
  public Map<String, CharSequence> getByPrefix(String prefix) {
    Map<String, CharSequence> members = new TreeMap<>();
    values.forEach(
        (key, list) -> {
          if (key.startsWith(prefix) && !list.isEmpty()) {
            members.put(key.substring(prefix.length()), list.get(list.size() - 1));
          }
        });
    return members;
  }

  /** The options, with {@code overridable} as the script set them for this call. */
  public Settings getSettings(Collection<String> overridable) {
    Map<String, String> overrides = new HashMap<>();
    for (String key : overridable) {
      if (values.containsKey(key)) {
        overrides.put(key, getText(key));
      }
    }
    return settings.withOverrides(overrides);
  }

  /** These inputs with one replaced. */
  public Inputs withValue(String key, CharSequence value) {
    Map<String, List<CharSequence>> changed = new HashMap<>(values);
    changed.put(key, List.of(value));
    return new Inputs(changed, settings, overriddenParameters, context);
  }
}
