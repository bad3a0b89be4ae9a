package io.github.sparkrsd.runtime.net.auth;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.sparkrsd.runtime.common.config.Option;
import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.common.io.FileAccess;
import io.github.sparkrsd.runtime.net.keystore.KeyFileReader;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The file at {@code OAuthSettingsLocation}. Without that option it holds nothing. */
final class TokenFile {
  private static final int VERSION = 1;
  private static final Duration LOCK_LEASE = Duration.ofMinutes(5);
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Content EMPTY = new Content(null, null);

  // Fingerprints of these are stored, so the lists must not change within a format version.
  private static final List<Option<?>> OWNER =
      List.of(AuthOptions.CLIENT_ID, AuthOptions.USER, AuthOptions.JWT_SUBJECT);
  private static final List<Option<?>> PURPOSE =
      List.of(
          AuthOptions.ACCESS_TOKEN_URL,
          AuthOptions.SCOPE,
          AuthOptions.PARAMS,
          AuthOptions.JWT_ISSUER,
          AuthOptions.JWT_AUDIENCE);

  record Content(@Nullable AccessToken accessToken, @Nullable String refreshToken) {}

  private final OAuthConfig config;
  private final FileAccess files;
  private final @Nullable String path;

  TokenFile(OAuthConfig config, FileAccess files) {
    this.config = config;
    this.files = files;
    this.path = config.findTokenFile().orElse(null);
  }

  /** Runs {@code work} while no other thread or process renews the tokens of this file. */
  <T> T runLocked(Supplier<T> work) {
    if (path == null) {
      return work.get();
    }
    try {
      return new TokenFileLock(files, path, LOCK_LEASE).runLocked(work);
    } catch (IOException e) {
      throw createError("cannot be written, as it cannot be locked: " + e);
    }
  }

  Content readTokens() {
    if (path == null) {
      return EMPTY;
    }
    try {
      if (files.isDirectory(path)) {
        throw createError("is a directory. Specify a file");
      }
      JsonNode stored = JSON.readTree(KeyFileReader.of(files).readFile(path));
      return stored.isMissingNode() ? EMPTY : parseContent(stored);
    } catch (FileNotFoundException | NoSuchFileException e) {
      return EMPTY;
    } catch (JsonProcessingException e) {
      throw createFormatError();
    } catch (IOException e) {
      throw createError("cannot be read: " + e);
    }
  }

  void writeTokens(Content content) {
    if (path == null) {
      return;
    }
    ObjectNode stored =
        JSON.createObjectNode()
            .put("version", VERSION)
            .put("owner", config.computeFingerprint(OWNER));
    stored.put("refreshToken", content.refreshToken());
    if (content.accessToken() != null) {
      stored
          .put("purpose", config.computeFingerprint(PURPOSE))
          .put("accessToken", content.accessToken().value())
          .put("renewAt", content.accessToken().renewAt());
    }
    try {
      files.replacePrivateFile(
          path, JSON.writerWithDefaultPrettyPrinter().writeValueAsBytes(stored));
    } catch (IOException e) {
      throw createError("cannot be written: " + e);
    }
  }

  private Content parseContent(JsonNode stored) {
    int version = stored.path("version").asInt();
    if (version < 1 || !stored.has("owner")) {
      throw createFormatError();
    }
    if (version > VERSION) {
      throw createError(
          "has format version " + version + ", and this release reads up to " + VERSION);
    }
    if (!stored.path("owner").asText().equals(config.computeFingerprint(OWNER))) {
      throw createError(
          "holds the tokens of another OAuthClientId or user. Give each its own file");
    }
    boolean samePurpose =
        stored.path("purpose").asText().equals(config.computeFingerprint(PURPOSE));
    return new Content(
        samePurpose
            ? new AccessToken(stored.path("accessToken").asText(), stored.path("renewAt").asLong())
            : null,
        stored.path("refreshToken").textValue());
  }

  private RsdException createFormatError() {
    return createError("is not a token file of spark-rsd, and is left as it is. Name a new file");
  }

  private RsdException createError(String detail) {
    return RsdException.ofFatal("OAuthSettingsLocation " + path + " " + detail + ".");
  }
}
