package io.github.sparkrsd.runtime.table;

import io.github.sparkrsd.runtime.common.error.NameSuggester;
import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.common.io.FileAccess;
import io.github.sparkrsd.runtime.schema.codegen.TableNames;
import io.github.sparkrsd.runtime.schema.discovery.SanitizedUri;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.NoSuchFileException;
import java.util.List;

/** The RSD files directly in a directory. An empty {@code path} is the working directory. */
record DirectoryStore(FileAccess access, String path) implements ScriptStore {
  static final int MAX_FILE_BYTES = 64 << 20;

  /** The parent directory of {@code file}. */
  static DirectoryStore ofParent(FileAccess access, String file) {
    return new DirectoryStore(
        access, file.substring(0, file.length() - SanitizedUri.getFileName(file).length()));
  }

  @Override
  public String getDescription() {
    return "the directory " + redactPath(path);
  }

  @Override
  public List<String> listFiles() {
    try {
      return access.listChildren(path).stream()
          .map(file -> SanitizedUri.getFileName(file.path()))
          .toList();
    } catch (IOException e) {
      throw toIoError("list", path, e);
    }
  }

  @Override
  public byte[] readFile(String relativePath) {
    String file = resolvePath(relativePath);
    try (InputStream in = access.openFile(file)) {
      byte[] content = in.readNBytes(MAX_FILE_BYTES + 1);
      if (content.length > MAX_FILE_BYTES) {
        throw RsdException.ofFatal(
            redactPath(file) + " is larger than 64 MB, the limit for a script or a profile.");
      }
      return content;
    } catch (NoSuchFileException | FileNotFoundException e) {
      throw RsdException.ofFatal(
              "There is no readable file " + redactPath(file) + "." + suggestName(relativePath))
          .withCause(e);
    } catch (IOException e) {
      throw toIoError("read", file, e);
    }
  }

  void requireExisting() {
    try {
      if (!access.isDirectory(path)) {
        throw RsdException.ofFatal(
            "Location "
                + redactPath(path)
                + " is not a directory. Set it to the directory that contains the .rsd files.");
      }
    } catch (IOException e) {
      throw toIoError("list", path, e);
    }
  }

  /** Writes the RSD file of {@code table}, unless it exists. */
  void createScript(String table, String rsd) {
    String file = resolvePath(TableNames.toFileStem(table) + ".rsd");
    try {
      access.createFile(file, rsd.getBytes(StandardCharsets.UTF_8));
    } catch (IOException e) {
      throw toIoError("write", file, e);
    }
  }

  static RsdException toIoError(String verb, String path, IOException e) {
    return RsdException.ofFatal(
            "Cannot "
                + verb
                + " "
                + redactPath(path)
                + ": "
                + String.valueOf(e).replace(path, redactPath(path)))
        .withCause(e);
  }

  private static String redactPath(String path) {
    return new SanitizedUri(path).toRedactedString();
  }

  private String resolvePath(String relativePath) {
    boolean separated = path.isEmpty() || path.endsWith("/") || path.endsWith("\\");
    return path + (separated ? "" : "/") + relativePath;
  }

  private String suggestName(String name) {
    try {
      return NameSuggester.formatHint(name, listTables().values());
    } catch (RsdException listingError) {
      return "";
    }
  }
}
