package io.github.sparkrsd.cli.generate;

import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.common.error.Excerpt;
import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.common.io.Body;
import io.github.sparkrsd.runtime.common.io.TextDecoder;
import io.github.sparkrsd.runtime.common.redact.UrlMasker;
import io.github.sparkrsd.runtime.net.http.Request;
import io.github.sparkrsd.runtime.net.http.Response;
import io.github.sparkrsd.runtime.operation.RuntimeServices;
import io.github.sparkrsd.runtime.operation.request.RequestFactory;
import io.github.sparkrsd.runtime.schema.discovery.SanitizedUri;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** Loads an API specification and the files that it includes, from disk or over HTTP. */
final class SpecLoader {
  static final int MAX_BYTES = 64 << 20;

  private final Settings settings;
  private final RuntimeServices host;
  private final @Nullable HttpUrl trustedOrigin;

  /** Credentials go only to the origin of {@code location}, which the user named. */
  SpecLoader(String location, Settings settings, RuntimeServices host) {
    this.settings = settings;
    this.host = host;
    this.trustedOrigin = HttpUrl.parse(location);
  }

  static boolean isRemote(String location) {
    return HttpUrl.parse(location) != null;
  }

  /** For messages and comments: omits the directory, and the query, which may contain a secret. */
  static String getDisplayName(String location) {
    return isRemote(location)
        ? new SanitizedUri(location).toRedactedString()
        : SanitizedUri.getFileName(UrlMasker.maskPath(location));
  }

  /** A remote document can refer only to HTTP or HTTPS URLs. */
  static String resolveReference(String location, String reference) {
    HttpUrl base = HttpUrl.parse(location);
    if (base == null) {
      return reference.matches("(?s)\\w\\w+:.*")
          ? reference
          : Path.of(location).resolveSibling(reference).normalize().toString();
    }
    HttpUrl target = base.resolve(reference);
    if (target == null) {
      throw RsdException.ofFatal(
          getDisplayName(location)
              + " refers to "
              + Excerpt.of(UrlMasker.maskPath(reference))
              + ", which is not an http or https URL.");
    }
    return target.toString();
  }

  /** Resolves the specification's {@code baseUrl} against {@code location}, if that is a URL. */
  static String resolveBaseUrl(String location, String baseUrl) {
    if (isRemote(location)) {
      return resolveReference(location, baseUrl.isEmpty() ? "." : baseUrl);
    }
    return baseUrl.startsWith("//") ? "https:" + baseUrl : baseUrl;
  }

  /** Validates the URL, and removes the user info, query and fragment, which may be credentials. */
  static String sanitizeBaseUrl(String base) {
    HttpUrl url = HttpUrl.parse(base);
    if (url == null) {
      throw RsdException.ofFatal(
          "The API's http or https base URL is unknown. Set it with --base-url.");
    }
    return url.newBuilder().username("").password("").query(null).fragment(null).toString();
  }

  /** Returns the document in memory, with the charset that its response declares. */
  Body loadDocument(String location) {
    HttpUrl url = HttpUrl.parse(location);
    try {
      if (url != null) {
        return downloadDocument(url);
      }
      try (InputStream in = host.files().openFile(location)) {
        return Body.of(readWithinLimit(in, location));
      }
    } catch (NoSuchFileException e) {
      throw RsdException.ofFatal("There is no file " + UrlMasker.maskPath(location) + ".")
          .withCause(e);
    } catch (IOException e) {
      throw createReadError(location, e);
    }
  }

  /** Returns the decoded document. Bytes that are invalid in its charset are an error. */
  String readText(String location) {
    try {
      return Objects.requireNonNull(TextDecoder.readText(loadDocument(location), null, MAX_BYTES));
    } catch (IOException e) {
      throw createReadError(location, e);
    }
  }

  private static RsdException createReadError(String location, IOException cause) {
    return RsdException.ofFatal(
            "Cannot read "
                + getDisplayName(location)
                + ": "
                + String.valueOf(cause.getMessage()).replace(location, getDisplayName(location)))
        .withCause(cause);
  }

  private Body downloadDocument(HttpUrl url) throws IOException {
    Request originRequest =
        trustedOrigin == null ? null : RequestFactory.createRequest(settings, trustedOrigin);
    Request request =
        originRequest != null && originRequest.isTrustedOrigin(url)
            ? RequestFactory.createRequest(settings, url)
            : Request.createGet(url, List.of(), Settings.NONE);
    Response response = host.http().sendRequest(request);
    try (Body body = response.body();
        InputStream in = body.openStream()) {
      response.requireSuccess(request);
      return Body.of(readWithinLimit(in, url.toString()), body.getDeclaredCharset());
    }
  }

  private static byte[] readWithinLimit(InputStream in, String location) throws IOException {
    byte[] content = in.readNBytes(MAX_BYTES + 1);
    if (content.length > MAX_BYTES) {
      throw RsdException.ofFatal(
          getDisplayName(location) + " is larger than 64 MB, the limit for a specification.");
    }
    return content;
  }
}
