package io.github.sparkrsd.files;

import io.github.sparkrsd.runtime.common.io.FileAccess;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;

/** Any file system that Hadoop has a client for. */
final class HadoopFiles implements FileAccess {
  private static final FsPermission OWNER_ONLY = new FsPermission("600");
  private static final int BUFFER_BYTES = 4096;

  private final Configuration configuration;

  HadoopFiles(Configuration configuration) {
    this.configuration = configuration;
  }

  @Override
  public List<FileInfo> listFiles(String path) throws IOException {
    Path pattern = new Path(path);
    FileSystem fileSystem = pattern.getFileSystem(configuration);
    Optional<FileStatus> exact = findStatus(fileSystem, pattern);
    if (exact.isPresent() && exact.get().isFile()) {
      return List.of(toFileInfo(exact.get()));
    }
    FileStatus[] matches =
        exact.isPresent()
            ? new FileStatus[] {exact.get()}
            : fileSystem.globStatus(pattern, HadoopFiles::isVisible);
    List<FileStatus> statuses = new ArrayList<>();
    for (FileStatus match : Objects.requireNonNullElse(matches, new FileStatus[0])) {
      collectFiles(fileSystem, match, 0, statuses);
    }
    return toFileInfos(statuses);
  }

  @Override
  public List<FileInfo> listChildren(String directory) throws IOException {
    Path path = new Path(directory);
    try {
      return toFileInfos(
          List.of(path.getFileSystem(configuration).listStatus(path, HadoopFiles::isVisible)));
    } catch (FileNotFoundException e) {
      return List.of();
    }
  }

  private static void collectFiles(
      FileSystem fileSystem, FileStatus entry, int depth, List<FileStatus> files)
      throws IOException {
    if (!entry.isDirectory()) {
      files.add(entry);
      return;
    }
    FileAccess.checkDepth(entry.getPath().toString(), depth);
    for (FileStatus child : fileSystem.listStatus(entry.getPath(), HadoopFiles::isVisible)) {
      collectFiles(fileSystem, child, depth + 1, files);
    }
  }

  private static List<FileInfo> toFileInfos(List<FileStatus> statuses) {
    return statuses.stream()
        .filter(FileStatus::isFile)
        .map(HadoopFiles::toFileInfo)
        .sorted(Comparator.comparing(FileInfo::path))
        .toList();
  }

  @Override
  public boolean isDirectory(String path) throws IOException {
    Path directory = new Path(path);
    return findStatus(directory.getFileSystem(configuration), directory)
        .filter(FileStatus::isDirectory)
        .isPresent();
  }

  @Override
  public InputStream openFile(String path) throws IOException {
    Path file = new Path(path);
    FileSystem fileSystem = file.getFileSystem(configuration);
    return fileSystem.open(
        isReplacementIncomplete(fileSystem, file) ? getTemporaryPath(file) : file);
  }

  @Override
  public boolean createFile(String path, byte[] content) throws IOException {
    Path file = new Path(path);
    try (OutputStream out = file.getFileSystem(configuration).create(file, false)) {
      out.write(content);
      return true;
    } catch (FileAlreadyExistsException e) {
      return false;
    }
  }

  @Override
  public void replacePrivateFile(String path, byte[] content) throws IOException {
    Path file = new Path(path);
    FileSystem fileSystem = file.getFileSystem(configuration);
    Path temporaryFile = getTemporaryPath(file);
    if (isReplacementIncomplete(fileSystem, file)) {
      renameFile(fileSystem, temporaryFile, file);
    }
    short replication = fileSystem.getDefaultReplication(temporaryFile);
    long blockBytes = fileSystem.getDefaultBlockSize(temporaryFile);
    try (FSDataOutputStream out =
        fileSystem.create(
            temporaryFile, OWNER_ONLY, true, BUFFER_BYTES, replication, blockBytes, null)) {
      out.write(content);
    }
    fileSystem.delete(file, false);
    renameFile(fileSystem, temporaryFile, file);
  }

  /**
   * Few file systems can rename over a file, so a crash may leave only the complete temporary file.
   */
  private static boolean isReplacementIncomplete(FileSystem fileSystem, Path file)
      throws IOException {
    return !fileSystem.exists(file) && fileSystem.exists(getTemporaryPath(file));
  }

  private static Path getTemporaryPath(Path file) {
    return file.suffix(".new");
  }

  private static void renameFile(FileSystem fileSystem, Path from, Path to) throws IOException {
    if (!fileSystem.rename(from, to)) {
      throw new IOException("Cannot rename " + from + " to " + to);
    }
  }

  private static Optional<FileStatus> findStatus(FileSystem fileSystem, Path path)
      throws IOException {
    try {
      return Optional.of(fileSystem.getFileStatus(path));
    } catch (FileNotFoundException e) {
      return Optional.empty();
    }
  }

  private static boolean isVisible(Path path) {
    return !path.getName().startsWith(".") && !path.getName().startsWith("_");
  }

  private static FileInfo toFileInfo(FileStatus file) {
    return new FileInfo(file.getPath().toString(), file.getLen());
  }
}
