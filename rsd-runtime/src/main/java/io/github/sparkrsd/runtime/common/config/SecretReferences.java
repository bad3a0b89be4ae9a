package io.github.sparkrsd.runtime.common.config;

import io.github.sparkrsd.runtime.common.error.RsdException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Resolves {@code {{env:NAME}}}, {@code {{file:path}}} and {@code {{credential:alias}}}. */
public final class SecretReferences {
  /** Where the values are stored. */
  public interface Store {
    default @Nullable String getEnvironmentVariable(String name) {
      return System.getenv(name);
    }

    InputStream openFile(String path) throws IOException;

    /** Null if no credential provider has {@code alias}. */
    @Nullable String getCredential(String alias) throws IOException;
  }

  /**
   * An option value after resolution.
   *
   * @param secrets the substrings of {@code text} that replaced a reference
   */
  record Resolution(String text, List<String> secrets) {}

  private static final int MAX_FILE_BYTES = 1 << 20;
  private static final Pattern REFERENCE =
      Pattern.compile("(?i)\\{\\{\\s*+(env|file|credential):([^{}]*+)}}");
  private static final Pattern BYTE_ORDER_MARK_OR_FINAL_NEWLINES =
      Pattern.compile("\\A\uFEFF|[\\r\\n]++\\z");

  /** Matches the text before a query value or a password in a URL. */
  private static final Pattern BEFORE_URL_VALUE =
      Pattern.compile("(?is)\\s*https?://(?:[^?]*\\?(?:.*&)?[^&]*=[^&]*|[^/?@]*:)");

  private SecretReferences() {}

  /** Whether {@code text} consists of exactly one reference. */
  static boolean isReference(String text) {
    return REFERENCE.matcher(text.strip()).matches();
  }

  /** A resolved value is not searched for further references. */
  static Resolution resolveReferences(String option, String text, Store store) {
    StringBuilder resolved = new StringBuilder();
    List<String> secrets = new ArrayList<>();
    Matcher reference = REFERENCE.matcher(text);
    while (reference.find()) {
      String secret = readSecret(option, reference, store);
      if (isUrlValue(option, text.substring(0, reference.start()))) {
        secrets.add(secret);
        secret = encodeUrlValue(secret);
      }
      secrets.add(secret);
      reference.appendReplacement(resolved, Matcher.quoteReplacement(secret));
    }
    return new Resolution(reference.appendTail(resolved).toString(), List.copyOf(secrets));
  }

  private static boolean isUrlValue(String option, String precedingText) {
    boolean isQuery =
        Settings.normalizeName(option)
            .equals(Settings.normalizeName(ReadOptions.CUSTOM_URL_PARAMS.name()));
    return BEFORE_URL_VALUE.matcher(isQuery ? "http://?" + precedingText : precedingText).matches();
  }

  /** Valid percent escapes are preserved, because signatures are often stored encoded. */
  private static String encodeUrlValue(String value) {
    return URLEncoder.encode(value, StandardCharsets.UTF_8)
        .replace("+", "%20")
        .replaceAll("%25(?=\\p{XDigit}{2})", "%");
  }

  private static String readSecret(String option, Matcher reference, Store store) {
    String prefix = "Cannot resolve " + reference.group() + " in option " + option + ": ";
    String name = reference.group(2).strip();
    if (name.isEmpty()) {
      throw RsdException.ofFatal(prefix + "the name after ':' is missing.");
    }
    try {
      String secret =
          switch (Settings.normalizeName(reference.group(1))) {
            case "env" ->
                requirePresent(
                    store.getEnvironmentVariable(name),
                    prefix + "the environment variable is not set in the driver process.");
            case "file" -> readFile(name, store, prefix);
            default ->
                requirePresent(
                    store.getCredential(name),
                    prefix
                        + "no provider in hadoop.security.credential.provider.path has this alias.");
          };
      // A blank option counts as absent, so the request would be sent without its credential.
      if (secret.isBlank()) {
        throw RsdException.ofFatal(prefix + "the value is empty.");
      }
      return secret;
    } catch (IOException e) {
      throw RsdException.ofFatal(prefix + e).withCause(e);
    }
  }

  private static String requirePresent(@Nullable String secret, String message) {
    if (secret == null) {
      throw RsdException.ofFatal(message);
    }
    return secret;
  }

  private static String readFile(String path, Store store, String errorPrefix) throws IOException {
    try (InputStream in = store.openFile(path)) {
      byte[] content = in.readNBytes(MAX_FILE_BYTES + 1);
      if (content.length > MAX_FILE_BYTES) {
        throw RsdException.ofFatal(errorPrefix + "the file exceeds the limit of 1 MB.");
      }
      return BYTE_ORDER_MARK_OR_FINAL_NEWLINES
          .matcher(StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(content)))
          .replaceAll("");
    } catch (FileNotFoundException | NoSuchFileException e) {
      throw RsdException.ofFatal(errorPrefix + "the driver has no readable file at this path.")
          .withCause(e);
    } catch (CharacterCodingException e) {
      throw RsdException.ofFatal(errorPrefix + "the file is not UTF-8 text.").withCause(e);
    }
  }
}
