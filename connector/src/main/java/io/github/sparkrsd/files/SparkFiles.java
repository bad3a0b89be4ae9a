package io.github.sparkrsd.files;

import io.github.sparkrsd.runtime.common.config.SecretReferences;
import io.github.sparkrsd.runtime.common.io.FileAccess;
import io.github.sparkrsd.runtime.common.io.LocalFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Chooses between Hadoop and local disk for each path. */
public final class SparkFiles implements FileAccess, SecretReferences.Store, Serializable {
  private static final long serialVersionUID = 1L;

  private final LocalFiles local = new LocalFiles();
  private final HadoopSettings hadoop;

  private SparkFiles(HadoopSettings hadoop) {
    this.hadoop = hadoop;
  }

  public static SparkFiles of(SparkSession session) {
    return new SparkFiles(new HadoopSettings(session));
  }

  @Override
  public List<FileInfo> listFiles(String path) throws IOException {
    return selectFileAccess(path).listFiles(path);
  }

  @Override
  public List<FileInfo> listChildren(String path) throws IOException {
    return selectFileAccess(path).listChildren(path);
  }

  @Override
  public boolean isDirectory(String path) throws IOException {
    return selectFileAccess(path).isDirectory(path);
  }

  @Override
  public InputStream openFile(String path) throws IOException {
    return selectFileAccess(path).openFile(path);
  }

  @Override
  public boolean createFile(String path, byte[] content) throws IOException {
    return selectFileAccess(path).createFile(path, content);
  }

  @Override
  public void replacePrivateFile(String path, byte[] content) throws IOException {
    selectFileAccess(path).replacePrivateFile(path, content);
  }

  @Override
  public @Nullable String getCredential(String alias) throws IOException {
    char[] credential = hadoop.getConfiguration().getPasswordFromCredentialProviders(alias);
    return credential == null ? null : new String(credential);
  }

  /**
   * A path without a scheme resolves to the default file system, as elsewhere in Spark, unless it
   * exists only on local disk.
   */
  private FileAccess selectFileAccess(String path) throws IOException {
    Matcher scheme = SCHEME.matcher(path);
    if (scheme.find()) {
      return scheme.group(1).equalsIgnoreCase("file")
          ? local
          : new HadoopFiles(hadoop.getConfiguration());
    }
    Configuration configuration = hadoop.getConfiguration();
    if ("file".equals(FileSystem.getDefaultUri(configuration).getScheme())) {
      return local;
    }
    FileAccess shared = new HadoopFiles(configuration);
    String directory = Objects.toString(new Path(path).getParent(), path);
    boolean onlyLocal =
        containsPath(local, path)
            ? !containsPath(shared, path)
            : local.isDirectory(directory) && !shared.isDirectory(directory);
    return onlyLocal ? local : shared;
  }

  private static boolean containsPath(FileAccess files, String path) throws IOException {
    return files.isDirectory(path) || !files.listFiles(path).isEmpty();
  }
}
