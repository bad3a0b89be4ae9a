package io.github.sparkrsd.runtime.common.io;

import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.net.URLDecoder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** The local file system. A path may be a {@code file:} URI. */
public final class LocalFiles implements FileAccess, Serializable {
  private static final long serialVersionUID = 1L;
  private static final Pattern GLOB = Pattern.compile("[*?\\[{]");
  private static final Pattern FILE_SCHEME = Pattern.compile("(?i)^file:(//(localhost)?(?=/))?");

  @Override
  public List<FileInfo> listFiles(String path) throws IOException {
    Path local = toLocalPath(path);
    List<Path> files = new ArrayList<>();
    for (Path match : Files.exists(local) ? List.of(local) : expandGlob(local)) {
      collectFiles(match, 0, files);
    }
    return toFileInfos(files);
  }

  @Override
  public List<FileInfo> listChildren(String directory) throws IOException {
    Path local = toLocalPath(directory);
    return Files.isDirectory(local)
        ? toFileInfos(listVisibleEntries(local, name -> true))
        : List.of();
  }

  private static void collectFiles(Path path, int depth, List<Path> files) throws IOException {
    if (!Files.isDirectory(path)) {
      files.add(path);
      return;
    }
    FileAccess.checkDepth(path.toString(), depth);
    for (Path child : listVisibleEntries(path, name -> true)) {
      collectFiles(child, depth + 1, files);
    }
  }

  private static List<FileInfo> toFileInfos(List<Path> matches) throws IOException {
    List<FileInfo> files = new ArrayList<>();
    for (Path match : matches) {
      if (Files.isRegularFile(match)) {
        files.add(new FileInfo(match.toString(), Files.size(match)));
      }
    }
    files.sort(Comparator.comparing(FileInfo::path));
    return files;
  }

  @Override
  public boolean isDirectory(String path) throws IOException {
    return Files.isDirectory(toLocalPath(path));
  }

  @Override
  public InputStream openFile(String path) throws IOException {
    return Files.newInputStream(toLocalPath(path));
  }

  @Override
  public boolean createFile(String path, byte[] content) throws IOException {
    Path file = toLocalPath(path);
    Files.createDirectories(file.resolveSibling(""));
    try {
      Files.write(file, content, StandardOpenOption.CREATE_NEW);
      return true;
    } catch (FileAlreadyExistsException e) {
      return false;
    }
  }

  @Override
  public void replacePrivateFile(String path, byte[] content) throws IOException {
    Path file = toLocalPath(path);
    // A temporary file is readable by its owner alone.
    Path temporaryFile =
        Files.createTempFile(Files.createDirectories(file.resolveSibling("")), ".", null);
    try {
      try (FileChannel channel = FileChannel.open(temporaryFile, StandardOpenOption.WRITE)) {
        Channels.newOutputStream(channel).write(content);
        channel.force(true);
      }
      Files.move(temporaryFile, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(temporaryFile);
    }
  }

  private static List<Path> expandGlob(Path pattern) throws IOException {
    List<Path> matches = List.of(Objects.requireNonNull(pattern.getRoot()));
    for (Path segment : pattern) {
      List<Path> next = new ArrayList<>();
      for (Path directory : matches) {
        if (Files.exists(directory.resolve(segment))) {
          next.add(directory.resolve(segment));
        } else if (GLOB.matcher(segment.toString()).find() && Files.isDirectory(directory)) {
          next.addAll(listVisibleEntries(directory, compileGlob(segment)));
        }
      }
      matches = next;
    }
    return matches;
  }

  private static PathMatcher compileGlob(Path segment) throws IOException {
    try {
      return FileSystems.getDefault().getPathMatcher("glob:" + segment);
    } catch (PatternSyntaxException e) {
      throw new IOException("'" + segment + "' is not a valid glob: " + e.getDescription(), e);
    }
  }

  private static List<Path> listVisibleEntries(Path directory, PathMatcher names)
      throws IOException {
    try (Stream<Path> children = Files.list(directory)) {
      return children
          .filter(child -> !child.getFileName().toString().matches("(?s)[._].*"))
          .filter(child -> names.matches(child.getFileName()))
          .toList();
    }
  }

  private static Path toLocalPath(String path) throws IOException {
    Matcher fileScheme = FILE_SCHEME.matcher(path);
    Matcher otherScheme = SCHEME.matcher(path);
    try {
      if (fileScheme.find()) {
        return Path.of(decodePercentEscapes(path.substring(fileScheme.end()))).toAbsolutePath();
      }
      if (otherScheme.find()) {
        throw new IOException("Only Spark can open " + otherScheme.group(1) + ": URIs.");
      }
      return Path.of(path).toAbsolutePath();
    } catch (InvalidPathException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  /** Accepts {@code file:} URIs both with percent escapes and with unescaped spaces. */
  private static String decodePercentEscapes(String path) {
    return URLDecoder.decode(
        path.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), StandardCharsets.UTF_8);
  }
}
