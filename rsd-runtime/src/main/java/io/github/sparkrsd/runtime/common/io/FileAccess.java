package io.github.sparkrsd.runtime.common.io;

import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.util.List;
import java.util.regex.Pattern;

/** File system access: the local disk on the command line, and Hadoop file systems under Spark. */
public interface FileAccess {
  /** Finds the scheme of a path such as {@code s3a://bucket}, and no drive letter. */
  Pattern SCHEME = Pattern.compile("^(\\w[\\w+.-]+):/");

  /** Below the number of symbolic links that an operating system follows in one path. */
  int MAX_DIRECTORY_DEPTH = 30;

  record FileInfo(String path, long size) implements Serializable {}

  /**
   * The file itself, the files below a directory at any depth, or both for the matches of a glob,
   * sorted by path. Directories and globs omit files and subdirectories whose names start with a
   * dot or an underscore. Empty if the path does not exist.
   */
  List<FileInfo> listFiles(String path) throws IOException;

  /** As {@link #listFiles} for a directory, without the files in its subdirectories. */
  List<FileInfo> listChildren(String directory) throws IOException;

  /** Fails on a cycle of symbolic links, which would otherwise list the same files repeatedly. */
  static void checkDepth(String directory, int depth) throws IOException {
    if (depth > MAX_DIRECTORY_DEPTH) {
      throw new IOException(
          "Subdirectories are nested more than %d levels deep, or symbolic links form a cycle, at %s"
              .formatted(MAX_DIRECTORY_DEPTH, directory));
    }
  }

  boolean isDirectory(String path) throws IOException;

  InputStream openFile(String path) throws IOException;

  /**
   * Creates a file and its parent directories. Returns false without writing if the file exists.
   */
  boolean createFile(String path, byte[] content) throws IOException;

  /**
   * Replaces a file with owner-only permissions. A crash leaves either the old or the new content.
   */
  void replacePrivateFile(String path, byte[] content) throws IOException;
}
